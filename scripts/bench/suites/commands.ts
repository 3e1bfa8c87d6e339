/** What a person or a Skill runs, timed as whole processes. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { claudeProgram } from "../../scripted-client/claude.ts";
import { rounds } from "../flags.ts";
import { endProcesses } from "../processes.ts";
import type { Row } from "../table.ts";

interface Command extends Pick<Row, "work" | "goal"> {
  /** Node, unless it is given. */
  program?: string;
  args: string[];
  input?: () => string;
  /** Runs before each round, and is not timed. */
  before?: () => void;
  prints: RegExp;
}

function timeCommands(space: Workspace, commands: Command[], count = 6): Row[] {
  const timeOnce = ({ work, program = process.execPath, args, input, before, prints }: Command): number => {
    before?.();
    const started = performance.now();
    const output = execFileSync(program, args, {
      cwd: space.project,
      env: space.env,
      input: input?.(),
      encoding: "utf8",
      stdio: "pipe",
    });
    if (!prints.test(output)) throw new Error(`${work} printed: ${output}`);
    return performance.now() - started;
  };
  try {
    const times = rounds(count).map(() => commands.map(timeOnce));
    return commands.map(({ work, goal }, at) => ({
      work,
      goal,
      values: times.slice(1).map((round) => round[at]!),
    }));
  } finally {
    endProcesses(space);
    space.remove();
  }
}

function installer(entries: number): Row[] {
  const group = (_: unknown, at: number): object => ({
    matcher: "Bash",
    hooks: [{ type: "command", command: `echo ${at}` }],
  });
  const hooks = { PreToolUse: Array.from({ length: entries }, group) };
  const space = workspace({ "package.json": {}, "tsconfig.json": {}, ".claude/settings.json": { hooks } });
  // With the real client on PATH, the look at its version is part of the time.
  space.env.PATH = [dirname(claudeProgram), space.env.PATH].join(delimiter);
  const calls = {
    "install typescript-preset": /shell-guard/,
    list: /installed/i,
    update: /Nothing to change/,
    ...(entries === 0 && { doctor: / 0 faults/ }),
    uninstall: /remov/i,
  };
  const beside = entries ? `, beside ${entries} other entries` : "";
  const commands = Object.entries(calls).map(([call, prints]) => ({
    work: `\`${call}\`${beside}`,
    args: [resolve("dist/hookpack.cjs"), ...call.split(" ")],
    prints,
    goal: 500,
  }));
  return timeCommands(space, commands);
}

/** Each entry starts a script of its own, of 40 checks, in one of three languages. */
function doctor(entries: number): Row[] {
  const checks = (line: (at: number) => string): string =>
    Array.from({ length: 40 }, (_, at) => line(at)).join("\n");
  const languages = [
    [
      "bash",
      "sh",
      `input=$(cat)\n${checks((at) => `if echo "$input" | grep -q 'rm ${at}'; then\n  echo "Blocked" >&2\n  exit 2\nfi`)}`,
    ],
    [
      "python3",
      "py",
      `import sys\ntext = sys.stdin.read()\n${checks((at) => `if "rm ${at}" in text:\n  sys.exit(2)`)}`,
    ],
    [
      "node",
      "js",
      `const text = require("fs").readFileSync(0);\n${checks((at) => `if (text.includes("rm ${at}")) process.exit(2);`)}`,
    ],
  ] as const;
  const space = workspace();
  const group = (_: unknown, at: number): object => {
    const [program, suffix, text] = languages[at % languages.length]!;
    const file = `.claude/hooks/check-${at}.${suffix}`;
    space.write({ [file]: text });
    return { matcher: "Bash", hooks: [{ type: "command", command: `${program} ${file}` }] };
  };
  space.write({ ".claude/settings.json": { hooks: { PreToolUse: Array.from({ length: entries }, group) } } });
  const work = `\`doctor\`, on ${entries} hand-written entries`;
  const prints = new RegExp(`${entries} entries in effect, 0 faults`);
  return timeCommands(space, [{ work, args: [resolve("dist/hookpack.cjs"), "doctor"], prints, goal: 1000 }]);
}

const PAGES = 10_000;
const FOLDERS = ["team/concepts", "team/entities", "team/decisions", "research/concepts", "research/sources"];
const SYLLABLES = ["ka", "lo", "mi", "ne", "ru", "sa", "ti", "vo", "ze", "bu", "da", "fe"];

function words(seed: number, count: number): string {
  const word = (n: number): string =>
    [1, 12, 144].map((step) => SYLLABLES[Math.floor(n / step) % 12]).join("");
  return Array.from({ length: count }, (_, index) => word((seed * 31 + index * index * 7) % 1728)).join(" ");
}

function pageText(n: number): string {
  const head = `name: Page ${n}\ndescription: ${words(n, 8)}\ntype: concept\nscene: team\nsources:\n  - raw/team/source-${Math.floor(n / 10)}.md`;
  const section = (part: number): string =>
    `## Part ${part}\n\nThe ${words(n + part, 50)} [[page-${(n + part) % PAGES}#Part 1]].\n\n- \`${words(n, 1)}\` ${words(n * part, 10)}\n`;
  const chinese = n % 10 === 0 ? "\n我们使用连接池来管理数据库。\n" : "";
  return `---\n${head}\n---\n\n# Page ${n}\n\n${[1, 2, 3, 4].map(section).join("\n")}${chinese}`;
}

async function wiki(): Promise<Row[]> {
  const space = workspace();
  for (let n = 0; n < PAGES; n++)
    space.write({ [`.llmwiki/wiki/${FOLDERS[n % FOLDERS.length]}/page-${n}.md`]: pageText(n) });
  for (let n = 0; n < PAGES / 10; n++)
    space.write({ [`.llmwiki/raw/team/source-${n}.md`]: `${n} ${words(n, 500)}` });
  // Files younger than two seconds are never cached.
  await sleep(2000);
  const command = (work: string, args: string[], prints: RegExp, goal: number): Command => ({
    work: `Wiki: ${work}`,
    args: [resolve("dist/pack/hooks"), "wiki", ...args],
    prints,
    goal,
  });
  const event = { hook_event_name: "SessionStart", source: "startup", cwd: space.project };
  return timeCommands(space, [
    {
      work: "Wiki: the hook at a session's start",
      args: [resolve("dist/pack/loader"), "SessionStart", "wiki"],
      input: () => JSON.stringify({ ...event, session_id: randomUUID() }),
      prints: /10000 pages/,
      goal: 100,
    },
    command("search, a question", ["search", `why does the ${words(7, 4)} fail`], /page-/, 300),
    command("search, Chinese", ["search", "数据库连接"], /连接池/, 300),
    command("lint", ["lint"], /No faults/, 3000),
  ]);
}

const SANDBOX_FILES = 20_000;

function sandbox(): Row[] {
  const names = Array.from({ length: SANDBOX_FILES }, (_, n) => `src/${n % 500}/${n}.ts`);
  const space = workspace(Object.fromEntries(names.map((name, n) => [name, words(n, 300)])));
  const command = (work: string, verb: string, prints: RegExp, before = (): void => {}): Command => ({
    work: `Sandbox of 20,000 files: ${work}`,
    args: [resolve("dist/pack/hooks"), "sandbox", verb],
    before,
    prints,
    goal: 1000,
  });
  const session = (work: string, before?: () => void): Command => ({
    ...command(work, "", /You work in a sandbox/, before),
    args: [resolve("dist/pack/loader"), "SessionStart", "sandbox"],
    input: () =>
      JSON.stringify({ hook_event_name: "SessionStart", cwd: space.project, session_id: randomUUID() }),
  });
  const sandboxes = join(space.state, "sandboxes");
  // A file system can be slow to make files just after it has deleted many.
  const setAside = (folder: string) => (): void => {
    if (existsSync(folder)) renameSync(folder, join(space.root, randomUUID()));
  };
  const change = (): void => {
    const tree = join(sandboxes, readdirSync(sandboxes).sort()[0]!, "project");
    for (const name of names.slice(0, 10)) space.write({ [join(tree, name)]: randomUUID() });
  };
  const plainCopy = join(space.root, "plain-copy");
  const [floor, start, copy, ...later] = timeCommands(
    space,
    [
      {
        work: "`cp -a` of the same files",
        program: "cp",
        args: ["-a", "src", plainCopy],
        before: setAside(plainCopy),
        prints: /^$/,
      },
      session("the first session's start", setAside(sandboxes)),
      command("the rest of the first copy, which the first call waits for", "start", /^$/),
      session("a later session's start"),
      command("`status` of 10 changes", "status", /10 changes/, change),
      command("`apply` of 10 changes", "apply", /Applied 10/),
    ],
    3,
  );
  return [start!, { ...copy!, floors: [{ name: floor!.work, values: floor!.values }] }, ...later];
}

export const commandSuites = {
  cli: () => [...installer(0), ...installer(500), ...doctor(50)],
  sandbox,
  wiki,
};
