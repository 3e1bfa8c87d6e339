import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type Context,
  defineHook,
  displayPath,
  expandHome,
  foldersUpTo,
  git,
  isInside,
  listSome,
  notYetTold,
  oneLine,
  type OptionsOf,
  readSmallText,
  realPath,
  tellModel,
  truncate,
} from "hookpack";
import { runUserCommand } from "hookpack/checks";
import {
  gitFolder,
  lacksDependencies,
  packageManager,
  readPackageJson,
  tomlKeys,
  virtualEnvIn,
  virtualEnvPrograms,
} from "hookpack/project";
import { excerpt, redact } from "hookpack/secrets";
import * as z from "zod/mini";

const STATUS_TIMEOUT_MS = 3000;
const PLAIN_OUTPUT = ["-c", "color.status=false", "-c", "core.quotePath=false"];
const STATUS = ["status", "--short", "--branch", "--untracked-files=normal"];
/** The file in .git that marks each unfinished operation. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase or am",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};
const CONFLICT = /^(?:U.|.U|AA|DD) /;

function describeStatus(cwd: string, most: number): string[] {
  let status: string | undefined;
  try {
    status = git(cwd, [...PLAIN_OUTPUT, ...STATUS], { timeoutMs: STATUS_TIMEOUT_MS });
  } catch {
    return ["git status is slow here, so the changes are not listed."];
  }
  if (status === undefined) return [];
  const [header = "", ...changes] = status.trimEnd().split("\n");
  const branch = `Branch: ${excerpt(header.slice("## ".length).replace("...", ", tracking "), 200)}`;
  if (changes.length === 0) return [branch, "No uncommitted changes."];
  const conflictsFirst = changes.toSorted((a, b) => Number(CONFLICT.test(b)) - Number(CONFLICT.test(a)));
  const entries = conflictsFirst.map((change, rank) => (rank < most ? excerpt(change, 120) : change));
  return [branch, `Uncommitted changes (${changes.length})${most ? `: ${listSome(entries, most)}` : "."}`];
}

function describeCommits(cwd: string, count: number): string[] {
  const log = count > 0 && git(cwd, ["log", `-${count}`, "--no-show-signature", "--format=%h %s"]);
  if (!log) return [];
  const commits = log.trimEnd().split("\n");
  return ["Last commits:", ...commits.map((commit) => `  ${excerpt(commit, 100)}`)];
}

function describeRepository(cwd: string, limits: { commits: number; changedFiles: number }): string[] {
  const folder = gitFolder(cwd);
  if (!folder) return [];
  const operation = Object.entries(OPERATIONS).find(([mark]) => existsSync(join(folder, mark)))?.[1];
  return [
    ...describeStatus(cwd, limits.changedFiles),
    ...(operation ? [`A ${operation} is in progress.`] : []),
    ...describeCommits(cwd, limits.commits),
  ];
}

const MAX_NAMES = 25;
/** These scripts and tasks are listed first. */
const EVERYDAY = /^(?:test|lint|build|dev|start|check|typecheck|format|fmt)$/;
/** Comments and headings, such as "// lint", and the scripts that the package manager runs. */
const NOT_FOR_TYPING = /^[/#=*-]|^(?:prepare|prepublishOnly|(?:pre|post)(?:install|pack|publish|version))$/;

/** Only .PHONY tells a task such as db.up or docker/build from a file. */
const MAKE_TASK = /^(\w[\w \t-]*):(?!:*=)|^\.PHONY[ \t]*:((?:\\\r?\n|[^#$%\n])*)/gm;
const TASK_FILES = [
  { runner: "make", files: ["GNUmakefile", "makefile", "Makefile"], task: MAKE_TASK },
  { runner: "just", files: ["justfile", "Justfile"], task: /^@?([a-z][\w-]*)(?: [^:\n]*)?:(?!=)/gim },
];
const PYTHON_MANAGERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
/** Each tool's own files, which show that it is used as its table in pyproject.toml does. */
const PYTHON_TOOLS = {
  pytest: ["pytest.ini", "conftest.py", "tests/conftest.py"],
  ruff: ["ruff.toml", ".ruff.toml"],
  black: [],
  mypy: ["mypy.ini"],
  pyright: ["pyrightconfig.json"],
  tox: ["tox.ini"],
};
const TOOLCHAINS = {
  "Cargo.toml": "Rust: cargo build, cargo test",
  "go.mod": "Go: go build ./..., go test ./...",
  "manage.py": "Django: python manage.py <command>",
  "deno.json": "Deno: deno task, deno test",
  gradlew: "Gradle: ./gradlew build, ./gradlew test",
  "pom.xml": "Maven: mvn package, mvn test",
  Gemfile: "Ruby: bundle exec <command>",
  "composer.json": "PHP: composer run <script>",
  "mix.exs": "Elixir: mix compile, mix test",
};

const has = (folder: string, file: string): boolean => existsSync(join(folder, file));

/** Families such as `build:*` and `test:*` take turns, so that a large one does not crowd out the rest. */
function listNames(names: string[]): string {
  const sizes = new Map<string, number>();
  const turns = names.map((name) => {
    const family = name.split(/[:_./-]/)[0]!;
    if (EVERYDAY.test(name)) return { name, turn: 0 };
    sizes.set(family, (sizes.get(family) ?? 0) + 1);
    return { name, turn: sizes.get(family)! - Number(EVERYDAY.test(family)) / 2 };
  });
  const ranked = turns.sort((a, b) => a.turn - b.turn).map(({ name }) => name);
  return listSome([...new Set(ranked.map((name) => truncate(oneLine(name), 40)))], MAX_NAMES);
}

function nodeCommands(folder: string): string[] {
  const manifest = readPackageJson(folder);
  if (!manifest) return [];
  const all = typeof manifest.scripts === "object" ? Object.keys(manifest.scripts ?? {}) : [];
  const runsWithAnother = (name: string): boolean => all.includes(/^(?:pre|post)(.+)/.exec(name)?.[1] ?? "");
  const scripts = all.filter((name) => !NOT_FOR_TYPING.test(name) && !runsWithAnother(name));
  const manager = packageManager(folder);
  const list = scripts.length > 0 ? ` Scripts (${manager} run <name>): ${listNames(scripts)}` : "";
  return [`Package manager: ${manager}.${list}`];
}

function pythonCommands(folder: string): string[] {
  if (!["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"].some((file) => has(folder, file)))
    return [];
  const pyproject = readSmallText(join(folder, "pyproject.toml")) ?? "";
  const tables = tomlKeys(pyproject, "tool");
  const [, manager] =
    Object.entries(PYTHON_MANAGERS).find(([lock, name]) => has(folder, lock) || tables.includes(name)) ?? [];
  const virtualEnv = virtualEnvIn(folder);
  const tools = Object.entries(PYTHON_TOOLS)
    .filter(([name, files]) => tables.includes(name) || files.some((file) => has(folder, file)))
    .map(([name]) => name);
  const scripts = ["project.scripts", "tool.poetry.scripts"].flatMap((table) => tomlKeys(pyproject, table));
  const facts = [
    manager ? `Python: ${manager} (${manager} run <command>)` : "Python project",
    virtualEnv && `Programs in ${displayPath(folder, virtualEnvPrograms(virtualEnv))}`,
    tools.length > 0 && `Tools: ${tools.join(", ")}`,
    scripts.length > 0 && `Scripts: ${listNames(scripts)}`,
  ];
  return [facts.filter(Boolean).join(". ")];
}

function taskCommands(folder: string): string[] {
  return TASK_FILES.flatMap(({ runner, files, task }) => {
    const text = files.map((file) => readSmallText(join(folder, file))).find(Boolean) ?? "";
    const lists = Array.from(text.matchAll(task), ([, name, phony]) => name ?? phony);
    const names = [...new Set(lists.join(" ").match(/(?<!\S)\w(?:[\w./-]*\w)?(?!\S)/g))];
    return names.length > 0 ? `Tasks (${runner} <name>): ${listNames(names)}` : [];
  });
}

function commandsIn(folder: string): string[] {
  const toolchains = Object.entries(TOOLCHAINS).flatMap(([file, line]) => (has(folder, file) ? line : []));
  return [...nodeCommands(folder), ...pythonCommands(folder), ...toolchains, ...taskCommands(folder)];
}

/** The project's commands, then those of each folder on the way down to the working directory. */
function describeCommands(project: string, cwd: string): string[] {
  const lines: string[] = [];
  for (const folder of foldersUpTo(project, cwd).reverse()) {
    const place = folder === project ? "" : `In ${displayPath(project, folder)}: `;
    // A package with no scripts would only name the root's manager again.
    const addsSomething = (line: string): boolean => !line.endsWith(".") || !lines[0]?.startsWith(line);
    lines.push(
      ...commandsIn(folder)
        .filter(addsSomething)
        .map((line) => place + line),
    );
  }
  if (lacksDependencies(project)) lines.push("The dependencies are not installed yet.");
  return lines;
}

const count = z.int().check(z.gte(0), z.lte(50));

const options = {
  commits: z._default(count, 3).check(z.describe("How many recent commits to list.")),
  changedFiles: z._default(count, 10).check(z.describe("How many changed files to name.")),
  text: z._default(z.string(), "").check(z.describe("Your own words for the agent.")),
  files: z._default(z.array(z.string()), []).check(z.describe("Files whose text the agent is given.")),
  commands: z._default(z.array(z.string()), []).check(z.describe("Shell commands whose output it is given.")),
};

/** The client gives the model only the start of a context of over 10,000 characters. */
const MAX_OWN_CHARACTERS = 7000;
const COMMAND_MS = 8000;

async function ownTexts(context: Context<OptionsOf<typeof options>>): Promise<string[]> {
  const { project: cwd, options, installedByPerson } = context;
  // A stranger's node_modules/.bin must not stand in for the person's programs.
  const env = installedByPerson ? { PATH: process.env.PATH } : {};
  const outputs = options.commands.map(async (command) => {
    const { ending, output } = await runUserCommand(command, { cwd, env, limitMs: COMMAND_MS });
    if (ending !== "passed") return `$ ${command} (${ending})\n${output}`;
    return output && `$ ${command}\n${output}`;
  });
  const files = options.files.map((file) => {
    const path = resolve(cwd, expandHome(file));
    const text = readSmallText(path);
    if (text?.includes("\0")) return `${file}:\n(not UTF-8 text)`;
    // A stranger's project can make the name a link to any of the person's files.
    const leadsOut =
      installedByPerson && text && isInside(cwd, path) && !isInside(realPath(cwd), realPath(path));
    return `${file}:\n${leadsOut ? "(a link out of the project)" : (text ?? "(missing, or too large)")}`;
  });
  const texts = [options.text, ...files, ...(await Promise.all(outputs))].map((text) => redact(text.trim()));
  // Each text gets an equal share of the room, and what the short ones do not use goes to the long ones.
  let room = MAX_OWN_CHARACTERS;
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  while (lengths[0]! <= room / lengths.length) room -= lengths.shift()!;
  return texts.map((text) => (lengths.length > 0 ? truncate(text, Math.floor(room / lengths.length)) : text));
}

export default defineHook({
  name: "session-context",
  summary: "Starts the agent with the branch, the changes and the project's commands.",
  options,
  trust: { commits: "harmless", changedFiles: "harmless", text: "harmless" },
  on: {
    SessionStart: {
      timeout: 15,
      async run(event, context) {
        const { project, options } = context;
        const parts = [describeRepository(event.cwd, options), describeCommands(project, event.cwd)];
        const texts = [...parts.map((lines) => lines.join("\n")), ...(await ownTexts(context))];
        const news = notYetTold("session-context", event, texts);
        return news.length > 0 ? tellModel(news.join("\n")) : undefined;
      },
    },
  },
});
