/** Package managers and task runners: the scripts and the programs that they start. */
import { basename, dirname, join } from "node:path";
import { shellQuote } from "../../system/command-line.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { ancestors, toPosix } from "../../system/paths.ts";
import { parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers } from "../call.ts";
import { patternMatcher, quotePattern } from "../patterns.ts";
import { isKnown, names } from "../words.ts";

interface Package {
  folder: string;
  name?: string;
  scripts?: Record<string, unknown>;
  /** Deno's word for scripts. */
  tasks?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

const VALUED = "--prefix -C --dir --cwd --workspace --filter -F --package -p --loglevel --registry";
const NPM_SHORTCUTS = names("t test start stop restart");
/**
 * Commands that win over a script of the same name. Yarn's are those of both Yarn 1 and its successors.
 * `publish` and `version` are left out, because they run the script of their name as a step.
 */
const BUILT_IN: Record<string, string[]> = {
  pnpm: names(`add remove rm uninstall up update upgrade link unlink list ls env patch why init create info audit
    outdated pack store cache config bin dedupe fetch import licenses prune`),
  yarn: names("add remove link unlink why init info pack cache config bin"),
  bun: names("add remove rm update upgrade link unlink patch test build init create outdated pm"),
};
const INSTALL_SCRIPTS = names("preinstall install postinstall prepare");

/** pnpm's -w takes no value. */
const valuedFor = ({ command }: Call): string => (command.name === "npm" ? `${VALUED} -w` : VALUED);

function readPackage(call: Call, folder: string, manifest = "package.json"): Package | undefined {
  const text = call.readFile(join(folder, manifest));
  return text === undefined ? undefined : { ...(ignoringErrors(() => JSON.parse(text)) as object), folder };
}

function nearestPackage(call: Call, start: string): Package | undefined {
  const folder = ancestors(call.path(`${start}/`)).find((each) => call.kindOf(join(each, "package.json")));
  return folder === undefined ? undefined : readPackage(call, folder);
}

function workspacePatterns(call: Call, folder: string): string[] {
  const declared = readPackage(call, folder)?.workspaces;
  const yaml = call.readFile(join(folder, "pnpm-workspace.yaml")) ?? "";
  const listed = Array.isArray(declared) ? declared : declared?.packages;
  return listed ?? Array.from(yaml.matchAll(/^\s*-\s*["']?([^"'\s]+)/gm), ([, pattern]) => pattern!);
}

/**
 * The packages that the filters name, of the workspace around `start`. A filter that is more than a name or a
 * path names them all.
 */
export function workspaces(call: Call, start: string, filters: string[]): Package[] {
  const folders = isKnown(call.path(start)) ? ancestors(call.path(`${start}/`)) : [];
  const root = folders.find((folder) => workspacePatterns(call, folder).length > 0);
  if (!root) return [];
  // Turborepo's name for the root package.
  const own = filters.includes("//") ? readPackage(call, root) : undefined;
  const isChosen = ({ name, folder }: Package): boolean =>
    filters.length === 0 ||
    filters.some(
      (each) =>
        /[*!]|\.\.\./.test(each) || [name, basename(folder)].includes(each) || folder === call.path(each),
    );
  const top = quotePattern(toPosix(root));
  return workspacePatterns(call, root)
    .flatMap((pattern) => call.glob(`${top}/${String(pattern).replace("**", "*")}/package.json`))
    .flatMap((file) => readPackage(call, call.path(dirname(file))) ?? [])
    .filter(isChosen)
    .concat(own ?? []);
}

/** `command` is the script that was asked for, with its arguments. Returns whether the package has that one. */
function runScripts(
  call: Call,
  { folder, scripts }: Package,
  list: string[],
  command: string[] = [],
): boolean {
  const [main, ...args] = command;
  const present = list.filter((name) => typeof scripts?.[name] === "string");
  for (const name of present) {
    const text = [scripts![name] as string, ...(name === main ? args.map(shellQuote) : [])].join(" ");
    call.script(text, { cwd: folder, file: join(folder, "package.json"), entry: name, once: true });
  }
  return main !== undefined && present.includes(main);
}

/** `prisma@5` and `@acme/cli@latest` run the programs `prisma` and `cli`. */
function runPackage(call: Call, args: string[], cwd?: string): void {
  const { operands, value } = parseArguments(args, {
    ordered: true,
    valued: `${VALUED} -c --call --from --with`,
  });
  const [program, ...rest] = operands;
  const text = value("-c --call");
  if (text !== undefined) call.script(text, { cwd });
  else if (program)
    call.run([program.replace(/(?<=.)@[^/]*$/, ""), ...(rest[0] === "--" ? rest.slice(1) : rest)], { cwd });
}

/** Returns whether any of the packages has the script. */
export function runInEach(call: Call, packages: Package[], name: string, args: string[]): boolean {
  const steps = [`pre${name}`, name, `post${name}`];
  return packages.filter((each) => runScripts(call, each, steps, [name, ...args])).length > 0;
}

/** Deno looks in deno.json before package.json. */
export function runDenoTask(call: Call, name: string, args: string[]): void {
  const scripts = readPackage(call, ".", "deno.json")?.tasks;
  if (!runScripts(call, { folder: call.path("."), scripts }, [name], [name, ...args]))
    call.run(["npm", "run", name, "--", ...args]);
}

/** `words` are the script's name and its arguments. */
function runNamedScript(call: Call, packages: Package[], words: string[], cwd: string): void {
  const isNpm = call.command.name === "npm";
  const [name, ...given] = parseArguments(words, { ordered: !isNpm, valued: valuedFor(call) }).operands;
  if (!name) return;
  const args = given[0] === "--" ? given.slice(1) : given;
  const ran = runInEach(call, packages, name, args);
  // The others fall back on an installed program of that name.
  const isVerb = Object.values(BUILT_IN).some((verbs) => verbs.includes(name));
  if (!ran && !isNpm && !isVerb)
    call.run([...(/\.[cm]?[jt]sx?$/.test(name) ? ["node"] : []), name, ...args], { cwd });
}

function packageManager(call: Call): void {
  const { name } = call.command;
  const isNpm = name === "npm";
  const valued = valuedFor(call);
  const leading = call.parse(valued, { ordered: true });
  // `yarn workspace web build`
  const named = leading.operands[0] === "workspace" ? leading.operands.splice(0, 2).slice(1) : [];
  // `yarn workspaces foreach --all run build` is taken to name them all.
  const isEach = name === "yarn" && leading.operands[0] === "workspaces";
  const eachSyntax = { ordered: true, valued: "--from --include --exclude -j --jobs" };
  const words = isEach
    ? parseArguments(leading.operands.slice(leading.operands[1] === "run" ? 1 : 2), eachSyntax).operands
    : leading.operands;
  const [verb = isNpm || isEach ? "" : "install", ...rest] = words;
  // npm takes its own options from anywhere before `--`. The others pass them to the script.
  const { has, value, values } = isNpm ? call.parse(valued) : leading;
  const filters = values("-w --workspace --filter -F").concat(named);
  const start = value("--prefix -C --dir --cwd") ?? ".";
  const root = isKnown(call.path(start)) ? nearestPackage(call, start) : undefined;
  const isSpread =
    isEach || filters.length > 0 || has("--workspaces -r --recursive") || call.args.includes("-ws");
  const packages = isSpread ? workspaces(call, start, filters) : root ? [root] : [];

  if (verb === "unpublish" && !call.args.includes("--dry-run")) {
    call.lose({ what: "a published package that others may depend on", instead: "Deprecate it instead." });
  } else if (verb === "root" && root && rest.length === 0) {
    call.print(`${join(root.folder, "node_modules")}\n`);
  } else if (verb === "exec" || verb === "dlx" || (verb === "x" && (isNpm || name === "bun"))) {
    const folders = isSpread && packages.length > 0 ? packages.map(({ folder }) => folder) : [start];
    for (const cwd of folders) runPackage(call, rest, cwd);
  } else if (/^(create|init)$/.test(verb) && /^\w/.test(rest[0] ?? "")) {
    runPackage(call, [`create-${rest[0]}`, ...rest.slice(1).filter((word) => word !== "--")], start);
  } else if (/^(install|i|ci)$/.test(verb)) {
    const addsPackage = parseArguments(rest, { valued }).operands.length > 0;
    if (addsPackage || call.args.includes("--ignore-scripts")) return;
    for (const each of packages) runScripts(call, each, INSTALL_SCRIPTS);
  } else if (verb === "run" || verb === "run-script") {
    runNamedScript(call, packages, rest, start);
  } else if (isNpm ? NPM_SHORTCUTS.includes(verb) : !BUILT_IN[name]?.includes(verb)) {
    runNamedScript(call, packages, [verb === "t" ? "test" : verb, ...rest], start);
  }
}

/** `uv run ...` and its kin. */
function runner(verb: string, valued = ""): Handler {
  return (call) => {
    const syntax = { ordered: true, valued };
    const before = parseArguments(call.args, syntax);
    const [given, ...rest] = before.operands;
    if (given !== verb) return;
    const { operands, value } = parseArguments(rest, syntax);
    const cwd = value("--directory") ?? before.value("--directory");
    call.run(operands[0]?.endsWith(".py") ? ["python", ...operands] : operands, { cwd });
  };
}

export default {
  "npm pnpm yarn": packageManager,
  bun(call) {
    const evaluates = /^(-e|--eval|-p|--print)$/.test(call.args[0] ?? "");
    if (evaluates) call.run(["node", ...call.args]);
    else packageManager(call);
  },
  "npx pnpx bunx uvx corepack": (call) => runPackage(call, call.args),
  "run-s run-p npm-run-all"(call) {
    const found = nearestPackage(call, ".");
    const wanted = call.parse().operands.map((each) => patternMatcher(each.replace(/\*.*/, "*")));
    const matches = (name: string): boolean => wanted.some((test) => test(name));
    if (found) runScripts(call, found, Object.keys(found.scripts ?? {}).filter(matches));
  },
  "uv poetry pipenv pdm hatch pipx": runner(
    "run",
    "--with --python -p --project --package --extra --group --env-file --spec --directory -C -w --with-requirements --with-editable --index --index-url --only-group",
  ),
  conda: runner("run", "-n -p --name --prefix"),
  bundle: runner("exec"),
} satisfies Handlers;
