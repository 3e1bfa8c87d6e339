/** What a person or a Skill runs, timed as whole processes. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { claudeProgram } from "../../scripted-client/claude.ts";
import { cli, entry, writeEntries } from "../contenders.ts";
import { tool } from "../day/project.ts";
import { rounds, scale } from "../flags.ts";
import { endProcesses } from "../processes.ts";
import { grown, sources, times } from "../repository.ts";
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

type HookCommand = (work: string, args: string[], prints: RegExp, goal?: number) => Command;

/** The goals are for the usual size. A larger job may take as much longer as it is larger. */
const size = scale ?? 1;

/** Installs a hook's preset, and gives a maker of that hook's commands. */
function commandsOf(space: Workspace, hook: string, title: string): HookCommand {
  cli(space, ["install", `${hook}-preset`]);
  return (work, args, prints, goal = 1000) => ({
    work: `${title}: ${work}`,
    args: [".claude/hookpack/hooks", hook, ...args],
    prints,
    goal: goal * size,
  });
}

let sessions = 0;

/** Each SessionStart begins a session, and other events belong to the latest. */
const hookEvent = (
  { project }: Workspace,
  hook: string,
  name = "SessionStart",
  fields: object = { source: "startup" },
): Pick<Command, "args" | "input"> => ({
  args: [".claude/hookpack/loader", name, hook],
  input() {
    if (name === "SessionStart") sessions++;
    return JSON.stringify({ hook_event_name: name, cwd: project, session_id: `s-${sessions}`, ...fields });
  },
});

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
      maxBuffer: Infinity,
    });
    if (!prints.test(output)) throw new Error(`${work} printed: ${output}`);
    return performance.now() - started;
  };
  try {
    const timed = rounds(count)
      .map(() => commands.map(timeOnce))
      .slice(1);
    return commands.map(({ work, goal }, at) => ({ work, goal, values: timed.map((round) => round[at]!) }));
  } finally {
    endProcesses(space);
    space.remove();
  }
}

function installer(entries: number): Row[] {
  const space = grown(workspace({ "package.json": {}, "tsconfig.json": {} }));
  writeEntries(space, { PreToolUse: times(entries, (at) => entry(`echo ${at}`, "Bash")).flat() });
  space.commit();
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
    goal: entries ? 500 * size : 500,
  }));
  return timeCommands(space, commands);
}

/** Each entry starts a script of its own, of 40 checks, in one of three languages. */
function doctor(entries: number): Row[] {
  const checks = (line: (at: number) => string): string => times(40, line).join("\n");
  const bash = checks(
    (at) => `if echo "$input" | grep -q 'rm ${at}'; then\n  echo "Blocked" >&2\n  exit 2\nfi`,
  );
  const python = checks((at) => `if "rm ${at}" in text:\n  sys.exit(2)`);
  const node = checks((at) => `if (text.includes("rm ${at}")) process.exit(2);`);
  const languages = [
    ["bash", "sh", `input=$(cat)\n${bash}`],
    ["python3", "py", `import sys\ntext = sys.stdin.read()\n${python}`],
    ["node", "js", `const text = require("fs").readFileSync(0);\n${node}`],
  ] as const;
  const space = workspace();
  const group = (at: number): object[] => {
    const [program, suffix, text] = languages[at % languages.length]!;
    const file = `.claude/hooks/check-${at}.${suffix}`;
    space.write({ [file]: text });
    return entry(`${program} ${file}`, "Bash");
  };
  writeEntries(space, { PreToolUse: times(entries, group).flat() });
  const work = `\`doctor\`, on ${entries} hand-written entries`;
  const prints = new RegExp(`${entries} entries in effect, 0 faults`);
  return timeCommands(space, [
    { work, args: [resolve("dist/hookpack.cjs"), "doctor"], prints, goal: 1000 * size },
  ]);
}

const PAGES = 10_000 * size;
const FOLDERS = ["team/concepts", "team/entities", "team/decisions", "research/concepts", "research/sources"];
const SYLLABLES = ["ka", "lo", "mi", "ne", "ru", "sa", "ti", "vo", "ze", "bu", "da", "fe"];

const realWords =
  scale && sources().flatMap((name) => readFileSync(tool(name), "utf8").match(/\b[a-z]{2,}\b/g) ?? []);

function words(seed: number, count: number): string {
  if (realWords) return times(count, (at) => realWords[(seed * 31 + at) % realWords.length]).join(" ");
  const word = (n: number): string =>
    [1, 12, 144].map((step) => SYLLABLES[Math.floor(n / step) % 12]).join("");
  return times(count, (at) => word((seed * 31 + at * at * 7) % 1728)).join(" ");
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
  const command = commandsOf(space, "wiki", `Wiki of ${PAGES.toLocaleString("en")} pages`);
  // Files younger than two seconds are never cached.
  await sleep(2000);
  const commands = [
    {
      ...command("the hook at a session's start", [], new RegExp(`${PAGES} pages`), 100),
      ...hookEvent(space, "wiki"),
    },
    command("search, a question", ["search", `why does the ${words(7, 4)} fail`], /page-/, 300),
    command("search, Chinese", ["search", "数据库连接"], /连接池/, 300),
    command("lint", ["lint"], /No faults/, 3000),
  ];
  return timeCommands(space, commands, scale ? 1 : 6);
}

const SANDBOX_FILES = 20_000 * size;

function sandbox(): Row[] {
  const madeUp = times(
    scale ? 0 : SANDBOX_FILES,
    (n) => [`modules/${n % 500}/${n}.ts`, words(n, 300)] as const,
  );
  const space = grown(workspace(Object.fromEntries(madeUp)), SANDBOX_FILES);
  const command = commandsOf(space, "sandbox", `Sandbox of ${SANDBOX_FILES.toLocaleString("en")} files`);
  const edited = space.git("ls-files", "modules/[01]/*").split("\n", 10);
  const session = (work: string, before?: () => void): Command => ({
    ...command(work, [], /You work in a sandbox/),
    before,
    ...hookEvent(space, "sandbox"),
  });
  const sandboxes = join(space.state, "sandboxes");
  // A file system can be slow to make files just after it has deleted many.
  const setAside = (folder: string) => (): void => {
    if (existsSync(folder)) renameSync(folder, join(space.root, randomUUID()));
  };
  const change = (): void => {
    const tree = join(sandboxes, readdirSync(sandboxes).sort()[0]!, "project");
    for (const name of edited) space.write({ [join(tree, name)]: randomUUID() });
  };
  const plainCopy = join(space.root, "plain-copy");
  const read = { tool_name: "Read", tool_input: { file_path: space.path(edited[0]!) }, tool_use_id: "1" };
  const [floor, start, call, ...later] = timeCommands(
    space,
    [
      {
        work: "two `cp -a` at once, each of half the files",
        program: "sh",
        args: ["-c", 'mkdir "$0"; cp -a modules/*[0-4] "$0" & cp -a modules/*[5-9] "$0"; wait', plainCopy],
        before: setAside(plainCopy),
        prints: /^$/,
      },
      session("the first session's start", setAside(sandboxes)),
      {
        ...command("from that start until the first call can go on", [], /stays in the sandbox/),
        ...hookEvent(space, "sandbox", "PreToolUse", read),
      },
      // Git is still reading the new copy in the background.
      session("a later session's start", () => execFileSync("sleep", ["1"])),
      { ...command("`status` of 10 changes", ["status"], /10 changes/), before: change },
      command("`apply` of 10 changes", ["apply"], /Applied 10/),
    ],
    3,
  );
  const values = call!.values.map((time, round) => time + start!.values[round]!);
  return [start!, { ...call!, values, floors: [{ name: floor!.work, values: floor!.values }] }, ...later];
}

export const commandSuites = {
  cli: () => [...installer(0), ...installer(500 * size), ...doctor(50 * size)],
  sandbox,
  wiki,
};
