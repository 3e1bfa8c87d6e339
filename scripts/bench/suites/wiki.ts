import type { SpawnSyncReturns } from "node:child_process";
import { join, resolve } from "node:path";
import { fs, sleep } from "zx";
import { type Contender, race, type Row, type Suite } from "../measure.ts";
import {
  type BenchProject,
  benchProject,
  copied,
  emptyNode,
  installed,
  payload,
  toolCall,
} from "../project.ts";

const LARGE = 10_000;
const SMALL = 1000;
const FOLDERS = ["team/concepts", "team/entities", "team/decisions", "research/concepts", "research/sources"];
const SYLLABLES = ["ka", "lo", "mi", "ne", "ru", "sa", "ti", "vo", "ze", "bu", "da", "fe"];

const pageFile = (n: number): string => `.llmwiki/wiki/${FOLDERS[n % FOLDERS.length]}/page-${n}.md`;

function words(seed: number, count: number): string {
  const word = (n: number): string =>
    [1, 12, 144].map((step) => SYLLABLES[Math.floor(n / step) % 12]).join("");
  return Array.from({ length: count }, (_, index) => word((seed * 31 + index * index * 7) % 1728)).join(" ");
}

function pageText(n: number, pages: number): string {
  const head = `name: Page ${n}\ndescription: ${words(n, 8)}\ntype: concept\nscene: team\nsources:\n  - raw/team/source-${Math.floor(n / 10)}.md`;
  const section = (part: number): string =>
    `## Part ${part}\n\nThe ${words(n + part, 50)} [[page-${(n + part) % pages}#Part 1]].\n\n- \`${words(n, 1)}\` ${words(n * part, 10)}\n`;
  const chinese = n % 10 === 0 ? "\n我们使用连接池来管理数据库。\n" : "";
  return `---\n${head}\n---\n\n# Page ${n}\n\n${[1, 2, 3, 4].map(section).join("\n")}${chinese}`;
}

function vaultProject(scratch: string, pages: number): BenchProject {
  const files: Record<string, string> = { ".git/HEAD": "" };
  for (let n = 0; n < pages; n++) files[pageFile(n)] = pageText(n, pages);
  for (let n = 0; n < pages / 10; n++) files[`.llmwiki/raw/team/source-${n}.md`] = `${n} ${words(n, 500)}`;
  return benchProject(scratch, `vault-${pages}`, files);
}

function printing(expected: string): Contender["check"] {
  return ({ status, stdout, stderr }: SpawnSyncReturns<string>) => {
    const right = expected ? stdout.includes(expected) : !stdout;
    if (status !== 0 || !right)
      throw new Error(`Expected "${expected}", got: ${stdout.slice(0, 300)}${stderr}`);
  };
}

function command(project: BenchProject, name: string, args: string[], expected: string): Contender {
  const argv = [process.execPath, resolve("dist/standalone/wiki.cjs"), ...args];
  return { name, argv, check: printing(expected), ...project };
}

function hook(
  project: BenchProject,
  name: string,
  event: string,
  expected: string,
  fields = (): object => ({}),
): Contender {
  const prepare = (): string => payload(project, event, { session_id: project.cwd, ...fields() });
  return { name, argv: installed(event, ["wiki"]), prepare, check: printing(expected), ...project };
}

function vaultWork(project: BenchProject, pages: number): [Contender, goalMs?: number][] {
  const edit = (): object => {
    fs.appendFileSync(join(project.cwd, pageFile(1)), "\nMore.\n");
    return { source: "startup" };
  };
  const forget = (): object => {
    fs.removeSync(join(project.env.HOME!, ".local/state/hookpack/projects"));
    return edit();
  };
  return [
    [hook(project, "session start, no cache yet", "SessionStart", `${pages} pages`, forget)],
    [hook(project, "session start", "SessionStart", `${pages} pages`, () => ({ source: "startup" })), 100],
    [hook(project, "session start, a page edited", "SessionStart", `${pages} pages`, edit), 100],
    [command(project, "search, a question", ["search", `why does the ${words(7, 4)} fail`], "page-"), 300],
    [command(project, "search, Chinese", ["search", "数据库连接"], "连接池"), 300],
    [command(project, "lint", ["lint"], "No faults"), 3000],
    [hook(project, "Stop, a page edited", "Stop", "", edit)],
  ];
}

function growthRows(large: BenchProject, small: BenchProject): Row[] {
  const smallWork = vaultWork(small, SMALL);
  return vaultWork(large, LARGE).map(([contender, goalMs], index) => {
    const [ms, smallMs] = race([contender, smallWork[index]![0]], goalMs && goalMs < 1000 ? 9 : 3, 1);
    return { work: contender.name, ms: ms!, goalMs, against: { name: "1,000 pages", ms: smallMs! } };
  });
}

function quietRows(project: BenchProject): Row[] {
  const shell = hook(project, "a shell command elsewhere", "PreToolUse", "", () =>
    toolCall("Bash", { command: "npm test" }),
  );
  const quiet = [
    shell,
    hook(project, "a Write elsewhere", "PreToolUse", "", () => toolCall("Write", { file_path: "a.ts" })),
    hook(project, "Stop, nothing changed", "Stop", ""),
    { ...shell, name: "a shell command elsewhere, copied script", argv: copied("wiki") },
  ];
  const [empty, ...times] = race([emptyNode(project), ...quiet], 61);
  return quiet.map(({ name }, index) => ({
    work: name,
    ms: times[index]!,
    against: { name: "empty Node", ms: empty!, goal: 1.25 },
  }));
}

function transcriptRows(project: BenchProject): Row[] {
  const transcript_path = join(project.env.TMPDIR!, "transcript.jsonl");
  const record = (role: string, content: unknown): string =>
    `${JSON.stringify({ type: role, message: { role, content } })}\n`;
  const output = record("user", [{ type: "tool_result", content: words(1, 2500) }]);
  fs.writeFileSync(transcript_path, "");
  for (let n = 0; fs.statSync(transcript_path).size < 100 * 2 ** 20; n++) {
    fs.appendFileSync(
      transcript_path,
      record("user", words(n, 30)) + output + record("assistant", words(n, 200)),
    );
  }
  const smallHeap = { ...project, env: { ...project.env, NODE_OPTIONS: "--max-old-space-size=48" } };
  const contenders = [
    command(smallHeap, "distill 100 MB in a 48 MB heap", ["distill", transcript_path], "sessions/"),
    hook(project, "SessionEnd, 100 MB transcript", "SessionEnd", "", () => ({ transcript_path })),
  ];
  const [distill, end] = race(contenders, 3, 0);
  return [
    { work: contenders[0]!.name, ms: distill! },
    { work: contenders[1]!.name, ms: end!, goalMs: 1500 },
  ];
}

export default {
  title: "The wiki",
  method:
    "Whole processes on a generated vault of 10,000 pages of 2 KB, with 40,000 links and 1,000 sources. A ratio of 10 or less to the small vault means that time grows no faster than the vault.",
  async run(scratch) {
    const large = vaultProject(scratch, LARGE);
    const small = vaultProject(scratch, SMALL);
    // Files younger than two seconds are never cached.
    await sleep(2000);
    return [...growthRows(large, small), ...quietRows(large), ...transcriptRows(small)];
  },
} satisfies Suite;
