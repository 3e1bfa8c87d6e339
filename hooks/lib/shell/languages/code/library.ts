/** What the standard libraries' functions and properties give, and the look-up of every call. */
import { parentOf } from "../../locate.ts";
import { quotePattern } from "../../patterns.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import { DATA_CALLS } from "./data-calls.ts";
import { FILE_CALLS, noteRead, pathIn, placed } from "./file-calls.ts";
import {
  ANY,
  BARE,
  combine,
  type Invocation,
  joinPaths,
  type Library,
  type Perform,
  type Script,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const asPath = (texts: string[]): Value => ({ texts, name: "Path" });
const newPath: Perform = ({ args }) => asPath(args.length ? combine(args, joinPaths) : ["."]);
const absolute: Perform = ({ script, args }) =>
  asPath(combine(args, joinPaths).map((path) => pathIn(script, path)));
const home = ({ call }: Script): string => call.variable("HOME") || call.variable("USERPROFILE") || UNKNOWN;
const temp = ({ call }: Script): string => call.variable("TMPDIR") || "/tmp";

/** A function of one text, applied to each that its first argument may be. */
function eachText(change: (text: string) => string): Perform {
  return ({ args: [texts = []] }) => ({ texts: texts.map(change) });
}

/** The folder that many levels above `path`. */
function above(path: string, script: Script, levels = 1): string {
  const parent = parentOf(pathIn(script, path));
  return levels > 1 && parent !== path ? above(parent, script, levels - 1) : parent;
}

const folderOf: Perform = ({ script, args: [paths = [], levels] }) => ({
  texts: paths.map((path) => above(path, script, Number(levels?.[0]))),
});

/** Ruby's `expand_path`, whose second argument is where a relative path starts. */
const expandPath: Perform = ({ script, args: [paths = [], ...base] }) =>
  asPath(combine([...base, paths.map((path) => path.replace(/^~(?=\/|$)/, home(script)))], joinPaths));

function glob(script: Script, patterns: string[]): Value {
  return asPath(patterns.flatMap((each) => (isKnown(each) ? script.call.glob(placed(script, each)) : each)));
}

const globIn =
  (...patterns: string[][]): Perform =>
  ({ script, args: [folders = [], ...given] }) =>
    glob(script, combine([folders, ...patterns, ...given], joinPaths));

function listFolders({ script, args: [folders = ["."]] }: Invocation): Value {
  const namesIn = (folder: string): string[] =>
    script.call.list(placed(script, folder)).map(({ name }) => name);
  return { texts: folders.flatMap((folder) => (isKnown(folder) ? namesIn(folder) : UNKNOWN)) };
}

const readVariable: Perform = ({ script, args: [name, fallback] }) => ({
  texts: [script.call.variable(name?.[0] ?? "") || fallback?.[0] || UNKNOWN],
});

function load(invocation: Invocation): Value {
  noteRead(invocation);
  return { ...UNKNOWN_VALUE, name: invocation.args[0]?.[0]?.replace(/^node:|\/promises$/g, "") };
}

/** Python's os.walk, as one step for the whole tree: its top, then the folders and the files relative to that. */
function walk({ script, args: [[top = UNKNOWN] = []] }: Invocation): Value {
  const prefix = `${placed(script, top)}/`;
  const below = script.call.ifNeeded(() => script.call.glob(`${quotePattern(prefix)}**/*`));
  const entries = (wantsFolders: boolean): Value => {
    const paths = below?.filter((path) => (script.call.kindOf(path) === "folder") === wantsFolders);
    return { texts: paths?.map((path) => path.slice(prefix.length)) ?? [UNKNOWN] };
  };
  const step = [{ texts: [top] }, entries(true), entries(false)];
  return { ...UNKNOWN_VALUE, fields: new Map(Object.entries(step)) };
}

const VALUE_CALLS: Library = [
  [BARE, "require import __import__", load],
  [/^(?:pathlib)?$/, "Path Pathname", newPath],
  [/^Path(?:name)?$/, "new joinpath join", newPath],
  [/^Bun$/, "file", newPath],
  // Unlike the others, Node's and Ruby's join does not start again at an absolute part.
  [/^(?:path|File)$/, "join", ({ args }) => ({ texts: combine(args, (left, right) => `${left}/${right}`) })],
  [/^$|path$/, "join", newPath],
  [/^$|[Pp]ath$/, "resolve absolute", absolute],
  [ANY, "expanduser expand_path", expandPath],
  [
    BARE,
    "URL",
    ({ args: [paths = [], base] }) => asPath(base ? combine([base, [".."], paths], joinPaths) : paths),
  ],
  [ANY, "abspath realpath normpath normalize fileURLToPath", absolute],
  [/^(?:shlex)?$/, "str String list sorted quote", eachText((text) => text)],
  [
    /^(?:String|shlex)$/,
    "split",
    ({ args }) => (args[1] ? UNKNOWN_VALUE : { texts: args[0]?.flatMap(names) ?? [] }),
  ],
  [ANY, "dirname", folderOf],
  [ANY, "homedir home", ({ script }) => asPath([home(script)])],
  [ANY, "cwd getcwd pwd", ({ script }) => asPath([pathIn(script, ".")])],
  [ANY, "tmpdir gettempdir sys_get_temp_dir", ({ script }) => ({ texts: [temp(script)] })],
  [ANY, "mkdtempSync", eachText((prefix) => `${prefix}XXXXXX`)],
  [
    ANY,
    "mkdtemp mktemp mkstemp mktmpdir tempdir tempnam makeTempDir TemporaryDirectory NamedTemporaryFile",
    ({ script }) => {
      const path = asPath([`${temp(script)}/XXXXXX`]);
      return { ...path, fields: new Map([["name", path]]) };
    },
  ],
  [ANY, "getenv", readVariable],
  [/(?:^|\.)(?:environ|env|ENV)$/, "get fetch", readVariable],
  [/^os$/, "walk", walk],
  [/^String$/, "format", eachText((text) => text.replace(/\{[^{}]*\}/g, UNKNOWN))],
  [
    /^Path$/,
    "with_suffix",
    ({ args: [paths = [], [suffix = UNKNOWN] = []] }) =>
      asPath(paths.map((path) => path.replace(/(?<=[^/])\.\w+$/, "") + suffix)),
  ],
  [
    BARE,
    "array_map",
    ({ args: [[name = ""] = [], ...args], ...rest }) => callLibrary(name, { ...rest, args }),
  ],
  [/^Path$/, "glob", globIn()],
  [/^Path$/, "rglob", globIn(["**"])],
  [/^Path$/, "iterdir", globIn(["*", ".*"])],
  [ANY, "glob iglob", ({ script, args }) => glob(script, args[0] ?? [UNKNOWN])],
  [ANY, "listdir readdir", listFolders],
];

const LIBRARY = [...VALUE_CALLS, ...FILE_CALLS, ...DATA_CALLS];
const LONGEST_NAME = 200;
const LOADER = /^(?:read|load|parse|open)/i;

/** The method is looked at first: to compile every entry's pattern would cost more than the whole analysis. */
export function findCall(name: string): Perform | undefined {
  const dot = name.lastIndexOf(".");
  const owner = dot < 0 ? "" : name.slice(0, dot) || UNKNOWN;
  const method = name.slice(dot + 1);
  const spellings = method.endsWith("Sync") ? [method, method.slice(0, -"Sync".length)] : [method];
  const entry = LIBRARY.find(
    ([owners, methods]) =>
      spellings.some((each) => ` ${methods} `.includes(` ${each} `)) && owners.test(owner),
  );
  return entry?.[2] ?? (LOADER.test(method) ? noteRead : undefined);
}

export function callLibrary(name: string, invocation: Invocation): Value {
  return findCall(name)?.(invocation) ?? { ...UNKNOWN_VALUE, name: `${name}()` };
}

/** A member or an item of `owner`, or without one a name that the script has not set. */
export function propertyOf(owner: Value | undefined, key: string, script: Script): Value {
  const name = owner ? `${owner.name ?? ""}.${key}`.slice(-LONGEST_NAME) : key;
  if (/(?:^|\.)(?:env|environ|\$?ENV|\$_SERVER)\.(?!get$|fetch$)\w+$/.test(name)) {
    return { texts: [script.call.variable(key) || UNKNOWN], name: "String" };
  }
  if (/(?:^|\.|\$)argv\.[1-9]$/.test(name)) return { texts: [script.args[Number(key) - 1] ?? UNKNOWN] };
  if (/^[@$]?ARGV$|argv\.1:$/.test(name)) return { texts: script.args };
  if (name === "FILE_APPEND") return { texts: [name] };
  // For code in the command line, the working folder stands in.
  const self = (): string => script.file ?? pathIn(script, "-");
  if (/^(?:__file(?:__|name)|import\.meta\.(?:url|filename))$/i.test(name)) return asPath([self()]);
  if (/^(?:__dir(?:__|name)|import\.meta\.dir(?:name)?)$/i.test(name)) return asPath([parentOf(self())]);
  if (owner?.name === "Dir" && /[*/]/.test(key)) return glob(script, [key]);
  if (name === "Path.parents" || name === "Path.pathname") return { ...owner!, name };
  if (/^Path\.parent(?:s\.\d+)?$/.test(name))
    return asPath(owner!.texts.map((path) => above(path, script, Number(key) + 1)));
  if (owner && /^\d+:?$/.test(key)) return { texts: owner.texts };
  return owner?.fields?.get(key) ?? { ...UNKNOWN_VALUE, name };
}
