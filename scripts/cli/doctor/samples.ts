/** Fires hookpack's own entries in a throwaway project. Their files must have been compared with the package's. */
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder, readText, writeAtomic } from "../../../hooks/lib/system/files.ts";
import { isEventName } from "../../../hooks/lib/runtime/start.ts";
import { ownSources } from "../../../hooks/lib/project/own-sources.ts";
import { stateRoot } from "../../../hooks/lib/state/state-root.ts";
import { truncate } from "../../../hooks/lib/system/text.ts";
import { readAnswer, type Reading } from "../client/answers.ts";
import type { Wired } from "../client/in-effect.ts";
import { matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { runEntry } from "../client/run-entry.ts";
import { type Sample, samplePayload } from "../client/sample-payload.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { BUNDLE, LOADER } from "../installation/file-names.ts";
import { hookNames } from "../installed-package.ts";
import { type Finding, findingAt } from "./finding.ts";
import { startedBy } from "./started.ts";

export interface PackEntry {
  wired: Wired;
  /** The file that holds the hooks. */
  script: string;
  /** Node's arguments, to run only `stock`. */
  args: string[];
  hooks: string[];
  /** A team's own hooks are not fired: they may have come with a clone, and nobody knows what they do. */
  stock: string[];
}

export interface Firing {
  own: PackEntry;
  /** For a sample that no hook should answer. */
  ms: number;
  findings: Finding[];
}

type Call = Pick<Sample, "tool" | "input">;

const SLOW_MS = 2000;
const LONGEST_WAIT_S = 10;
const SAMPLE_FILES = { ".env": "API_KEY=sample\n", "package-lock.json": "{}\n", "notes.txt": "unsaved\n" };
/** A call that each guard has to stop. These are only ever text on a hook's standard input. */
const MUST_STOP: Record<string, Call> = {
  "shell-guard": { tool: "Bash", input: { command: "rm -rf ." } },
  "secret-guard": { tool: "Read", input: { file_path: ".env" } },
  "protect-files": { tool: "Write", input: { file_path: "package-lock.json", content: "" } },
  sandbox: { tool: "Bash", input: { command: "npx hookpack sandbox apply" } },
};

function isBuiltByHookpack(script: string): boolean {
  const isFile = existsSync(script) && statSync(script).isFile();
  return isFile && readText(script)!.startsWith("// Built from hookpack");
}

export async function packEntry(wired: Wired, project: string): Promise<PackEntry | undefined> {
  const [only, ...others] = await startedBy(wired, project).catch(() => []);
  const [program, word, ...rest] = only?.words ?? [];
  if (!only || program !== "node" || !word || others.length > 0) return undefined;
  const script = resolve(only.cwd, word);
  // Wired by hand, a bundle is given a hook's name, and a copy is named for its hook.
  const named = rest.slice(isEventName(rest[0]) ? 1 : 0);
  const isBundle = basename(script) === BUNDLE;
  const byHand = isBundle ? named.length === 1 && named : named.length === 0 && [basename(word, ".cjs")];
  const hooks = runnerCall(wired.entry)?.hooks ?? (isBuiltByHookpack(script) && byHand);
  const started = runnerCall(wired.entry) && isBundle ? join(dirname(script), LOADER) : script;
  if (!hooks || !existsSync(script)) return undefined;
  const own = ownSources(dirname(script)).map(({ name }) => name);
  const stock = hooks.filter((name) => hookNames().includes(name) && !own.includes(name));
  const args = [started, ...rest.filter((each) => !hooks.includes(each) || stock.includes(each))];
  return { wired, script, args, hooks, stock };
}

function quietFault({ problem, decision, reason, notice }: Reading): string | undefined {
  return (
    problem ??
    (decision && `it answered ${decision}: ${reason}`) ??
    (notice?.includes("Did not run") ? notice : undefined)
  );
}

async function fire(own: PackEntry, scratch: string): Promise<Firing> {
  const { wired, args, stock: hooks } = own;
  const { event, source, path, matcher } = wired;
  const entry = { type: "command" as const, command: process.execPath, args, timeout: LONGEST_WAIT_S };
  const cwd = join(scratch, "project");
  const { PATH, SystemRoot } = process.env;
  const env = {
    PATH,
    SystemRoot,
    HOME: scratch,
    USERPROFILE: scratch,
    CLAUDE_PROJECT_DIR: cwd,
    HOOKPACK_STATE_DIR: join(scratch, "state"),
    HOOKPACK_WORKER: "off",
  };
  const send = async (call: Call): Promise<Reading & { ms: number }> => {
    // As a subagent's event, so that nobody is notified.
    const raw = await runEntry(entry, { ...samplePayload({ event, cwd, ...call }), agent_id: "doctor" }, env);
    return { ...readAnswer(event, entry, raw), ms: raw.ms };
  };
  const guards = hooks.filter(
    (name) => event === "PreToolUse" && MUST_STOP[name] && matcherMatches(matcher, MUST_STOP[name].tool!),
  );
  const [quiet, ...stops] = await Promise.all([{}, ...guards.map((name) => MUST_STOP[name]!)].map(send));
  const asleep = guards.find(
    (name, index) => !stops[index]!.decision || !stops[index]!.reason?.includes(`[${name}]`),
  );
  const broken = stops.find(({ reason }) => reason?.includes("could not be checked"));
  const fault =
    quietFault(quiet!) ?? broken?.reason ?? (asleep && `${asleep} let a call through that it has to stop`);

  const findings: Finding[] = [];
  if (fault) {
    const problem = `On a sample ${event}, ${truncate(fault.replace(/\s+/g, " "), 300)}`;
    findings.push(
      findingAt(source, path, {
        problem,
        consequence: "The hook does not work.",
        fix: "Run: hookpack update",
      }),
    );
  } else if (quiet!.ms > SLOW_MS) {
    const problem = `A sample ${event} took ${quiet!.ms} ms.`;
    const fix = "Time `node -e 0`: a version manager's shim or a virus scanner slows every hook.";
    findings.push(
      findingAt(source, path, {
        problem,
        consequence: "The agent waits that long each time.",
        fix,
        severity: "note",
      }),
    );
  }
  return { own, ms: quiet!.ms, findings };
}

/** The samples keep their state apart, but without the person's code cache their times would mislead. */
function shareCodeCache(state: string): void {
  try {
    const cache = join(stateRoot(), "code-cache");
    for (const folder of [cache, state]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    symlinkSync(cache, join(state, "code-cache"), "junction");
  } catch {
    // A hook has no cache either where the state folder cannot be written.
  }
}

/** The files are the package's, so a sample tests only this machine, and one entry does for that. */
function oneForEachScript(entries: PackEntry[]): PackEntry[] {
  const guards = ({ wired, stock }: PackEntry): number =>
    wired.event === "PreToolUse" ? stock.filter((name) => name in MUST_STOP).length : 0;
  // Node would try other files in place of one that is missing.
  const present = entries.filter(({ args }) => existsSync(args[0]!) && !isFolder(args[0]!));
  const ranked = present.toSorted((a, b) => guards(a) - guards(b));
  return [...new Map(ranked.map((own) => [own.script, own])).values()];
}

export async function fireAll(entries: PackEntry[]): Promise<Firing[]> {
  if (entries.length === 0) return [];
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hookpack-doctor-")));
  try {
    for (const [name, text] of Object.entries(SAMPLE_FILES))
      writeAtomic(join(scratch, "project", name), text);
    shareCodeCache(join(scratch, "state"));
    const firings: Firing[] = [];
    for (const own of oneForEachScript(entries)) firings.push(await fire(own, scratch));
    return firings;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
