/** `capture` for any mix of files, folders, addresses and sites, `distill` and `remove`. */
import { dirname, relative, resolve } from "node:path";
import { diffArrays } from "diff/lib/diff/array.js";
import { redact } from "../../secrets/redact.ts";
import { messageOf, UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { displayPath } from "../../system/paths.ts";
import { listSome, plural } from "../../system/text.ts";
import type { Call } from "../commands.ts";
import { surveyVault } from "../lint/survey.ts";
import { citationsOf, type Page, readPage, stemOf } from "../pages/page.ts";
import { convert, isKeptAsBytes } from "../sources/convert.ts";
import { documentsIn, mayHoldSecrets } from "../sources/folder.ts";
import { receive } from "../sources/receive.ts";
import type { Visit } from "../sources/site.ts";
import { removeSource, type Stored, storeSource } from "../sources/store.ts";
import { shortLine } from "../text.ts";
import { fileNamed, type Vault, vaultPath } from "../vault.ts";
import { limitFlag, report, settingsOf, vaultOf } from "./call.ts";

const DEFAULT_LIMIT = 100;
const DIFF_LINES = 40;

/** The first of the lines that a new version takes out and puts in. */
function changes(vault: Vault, old: string, fresh: string): string[] {
  if ([old, fresh].some(isKeptAsBytes)) return [];
  const linesOf = (file: string): string[] => {
    const { text, bodyStart } = readPage(vault, file);
    return text.slice(bodyStart).match(/\S.*/g) ?? [];
  };
  const parts = diffArrays(linesOf(old), linesOf(fresh), { maxEditLength: 2000 });
  if (!parts) return ["  More than 2,000 lines differ."];
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => (added ? "+" : "-") + line) : [],
  );
  const shown = lines.slice(0, DIFF_LINES).map((line) => `  ${shortLine(redact(line), 1000)}`);
  return lines.length > DIFF_LINES ? [...shown, `  and ${lines.length - DIFF_LINES} more lines`] : shown;
}

function describe(vault: Vault, { file, duplicate, redacted, replaces }: Stored): string[] {
  const path = vaultPath(vault, file);
  return [
    duplicate ? `Skipped: it is already in the vault as ${path}` : `Saved ${path}`,
    ...(redacted ? ["What looked like a secret is replaced with [redacted]."] : []),
    ...(replaces ? [`It is a new version of ${vaultPath(vault, replaces)}`] : []),
  ];
}

async function* visitFolder(vault: Vault, folder: string, call: Call, limit: number): AsyncGenerator<Visit> {
  const paths = documentsIn(vault, folder);
  if (paths.length > limit) throw new Error(`it holds ${paths.length} documents, and --limit is ${limit}`);
  for (const [index, path] of paths.entries()) {
    const place = { address: displayPath(vault.project, path), waiting: paths.length - index - 1 };
    try {
      if (mayHoldSecrets(relative(dirname(folder), path)))
        throw new Error("its name suggests secrets. If it holds none, capture it by name");
      yield { ...place, source: await convert(await receive(vault, path, call.options), call.options) };
    } catch (error) {
      yield { ...place, problem: messageOf(error) };
    }
  }
}

export async function captureCommand(call: Call): Promise<number> {
  const vault = vaultOf(call);
  const limit = limitFlag(call, DEFAULT_LIMIT);
  const isBatch = Boolean(call.flags.site) || call.args.length > 1 || isFolder(call.args[0]!);
  if (isBatch && call.flags.title) throw new UsageError("--title goes with one source only.");
  const warn = (line: string): void => void process.stderr.write(`${redact(line)}\n`);
  const tell = call.flags.json ? (isBatch ? warn : () => {}) : call.print;
  const sources: Stored[] = [];
  const leftOut: { address: string; problem: string }[] = [];

  async function keep(visit: Visit, progress = ""): Promise<void> {
    if ("problem" in visit) {
      leftOut.push({ address: redact(visit.address), problem: redact(visit.problem) });
      return tell(redact(`${progress}Left out ${visit.address}: ${visit.problem}.`));
    }
    const stored = await storeSource(vault, visit.source, "capture", call.flags);
    const diff = stored.replaces ? changes(vault, stored.replaces, stored.file) : [];
    sources.push(stored);
    tell(progress + [...describe(vault, stored), ...diff].join("\n"));
  }

  async function keepAll(visits: AsyncIterable<Visit>): Promise<void> {
    const before = sources.length;
    let count = 0;
    for await (const visit of visits) {
      await keep(visit, `[${++count}/${Math.min(limit, count + visit.waiting)}] `);
      if (count < limit || visit.waiting === 0) continue;
      tell(
        `Stopped at the limit of ${plural(limit, "page")}, with ${visit.waiting} more known. --limit raises it.`,
      );
      break;
    }
    if (sources.length === before) throw new Error("no document in it could be read");
  }

  async function take(address: string): Promise<void> {
    if (call.flags.site && /^https?:\/\//i.test(address))
      return keepAll((await import("../sources/site.ts")).visitSite(address, call.options));
    if (isFolder(address)) return keepAll(visitFolder(vault, resolve(address), call, limit));
    const source = await convert(await receive(vault, address, call.options), call.options);
    return keep({ address, waiting: 0, source });
  }

  let failures = 0;
  for (const operand of call.args) {
    await take(operand).catch((error: unknown) => {
      const what = operand === "-" ? "standard input" : operand.replace(/\/\/[^/]*@/, "//");
      warn(`Could not capture ${what}: ${messageOf(error)}.`);
      failures++;
    });
  }
  const saved = sources.filter(({ duplicate }) => !duplicate).length;
  const total = `${plural(saved, "source")} saved, ${sources.length - saved} already there, ${leftOut.length + failures} left out.`;
  if (isBatch) report(call, { vault: vault.root, sources, leftOut }, [total]);
  else if (call.flags.json && sources[0]) report(call, { vault: vault.root, ...sources[0] }, []);
  return failures > 0 ? 1 : 0;
}

export async function distillCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const { currentConversation, distill } = await import("../conversation/distill.ts");
  const source = distill(resolve(call.args[0] ?? currentConversation(settingsOf(call))));
  const stored = await storeSource(vault, source, "distill", call.flags);
  report(call, { vault: vault.root, ...stored }, describe(vault, stored));
}

export function removeCommand(call: Call): void {
  const vault = vaultOf(call);
  const { pages, sources, cited, linked, outline } = surveyVault(vault);
  const restsOn = (page: Page, source: string): boolean =>
    citationsOf(page).some((entry) => cited(entry, page.file).target === source) ||
    outline(page.file).links.some((link) => linked(link, page.file) === source) ||
    // Broken frontmatter hides a page's citations.
    Boolean(page.problem && page.yaml?.includes(stemOf(source)));
  const files = call.args.map((path) => {
    const source = fileNamed(vault, path, sources);
    if (!source) throw new UsageError(`${path} is not a source in ${vaultPath(vault, "raw")}.`);
    const citing = pages.filter((page) => restsOn(page, source)).map(({ file }) => vaultPath(vault, file));
    if (citing.length === 0) return source;
    throw new Error(`Nothing was removed. First take ${source} and its claims out of ${listSome(citing)}.`);
  });
  for (const file of new Set(files)) {
    const copy = removeSource(vault, file);
    call.print(`Removed ${vaultPath(vault, file)}. A copy is in ${copy}`);
  }
}
