/** How the project is built, tested and run, as its own files say. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { packageManager, readPackageJson } from "../project/package-manager.ts";
import { displayPath, foldersUpTo } from "../system/paths.ts";
import { listSome, oneLine, truncate } from "../system/text.ts";
import { readToml } from "../system/toml.ts";
import { virtualEnvIn, virtualEnvPrograms } from "../project/virtual-env.ts";

const MAX_NAMES = 15;
const EVERYDAY = /^(?:test|lint|build|dev|start|check|typecheck|format|fmt)$/;
const RUN_BY_THE_MANAGER = /^(?:prepare|prepublishOnly|(?:pre|post)(?:install|pack|publish|version))$/;

const TASK_FILES = [
  { runner: "make", files: ["GNUmakefile", "Makefile"], task: /^(\w[\w-]*)[ \t]*:(?!:*=)/gm },
  { runner: "just", files: ["justfile", "Justfile"], task: /^@?([a-z][\w-]*)(?: [^:\n]*)?:(?!=)/gim },
];
const PYTHON_MANAGERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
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

function listNames(names: string[]): string {
  const ranked = names.toSorted((a, b) => Number(EVERYDAY.test(b)) - Number(EVERYDAY.test(a)));
  return listSome([...new Set(ranked.map((name) => truncate(oneLine(name), 40)))], MAX_NAMES);
}

function nodeCommands(folder: string): string[] {
  const manifest = readPackageJson(folder);
  if (!manifest) return [];
  const all = typeof manifest.scripts === "object" ? Object.keys(manifest.scripts ?? {}) : [];
  const isCompanion = (name: string): boolean => all.includes(/^(?:pre|post)(.+)/.exec(name)?.[1] ?? "");
  const scripts = all.filter((name) => !RUN_BY_THE_MANAGER.test(name) && !isCompanion(name));
  const manager = packageManager(folder);
  const list = scripts.length > 0 ? ` Scripts (${manager} run <name>): ${listNames(scripts)}` : "";
  return [`Package manager: ${manager}.${list}`];
}

async function pythonCommands(folder: string): Promise<string[]> {
  const pyproject = await readToml(join(folder, "pyproject.toml"));
  if (!pyproject && !["requirements.txt", "setup.py", "Pipfile"].some((file) => has(folder, file))) return [];
  const [, manager] =
    Object.entries(PYTHON_MANAGERS).find(([lock, name]) => has(folder, lock) || pyproject?.tool?.[name]) ??
    [];
  const virtualEnv = virtualEnvIn(folder);
  const tools = Object.entries(PYTHON_TOOLS)
    .filter(([name, files]) => pyproject?.tool?.[name] || files.some((file) => has(folder, file)))
    .map(([name]) => name);
  const scripts = Object.keys(pyproject?.project?.scripts ?? pyproject?.tool?.poetry?.scripts ?? {});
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
    const text = files.map((file) => readText(join(folder, file))).find(Boolean) ?? "";
    const names = Array.from(text.matchAll(task), ([, name]) => name!);
    return names.length > 0 ? `Tasks (${runner} <name>): ${listNames(names)}` : [];
  });
}

async function commandsIn(folder: string): Promise<string[]> {
  const toolchains = Object.entries(TOOLCHAINS).flatMap(([file, line]) => (has(folder, file) ? line : []));
  return [...nodeCommands(folder), ...(await pythonCommands(folder)), ...toolchains, ...taskCommands(folder)];
}

/** The project's commands, then those of each folder on the way down to the working directory. */
export async function describeCommands(project: string, cwd: string): Promise<string[]> {
  const lines: string[] = [];
  for (const folder of foldersUpTo(project, cwd).reverse()) {
    const place = folder === project ? "" : `In ${displayPath(project, folder)}: `;
    // A package with no scripts would only name the root's manager again.
    const isNews = (line: string): boolean => !line.endsWith(".") || !lines[0]?.startsWith(line);
    lines.push(...(await commandsIn(folder)).filter(isNews).map((line) => place + line));
  }
  return lines;
}
