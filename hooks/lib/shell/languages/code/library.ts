/** What the standard libraries' functions and properties give, and the look-up of every call. */
import { basename, dirname, extname } from "node:path";
import { parentOf } from "../../locate.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import { parseOptions } from "./argparse.ts";
import { DATA_CALLS } from "./data-calls.ts";
import { FILE_CALLS, noteRead, pathIn, placed } from "./file-calls.ts";
import { glob, globIn, listFolders, walk } from "./listings.ts";
import {
  append,
  answer,
  ANY,
  asPath,
  asText,
  compare,
  either,
  exactly,
  itemsOf,
  listOf,
  listOfTexts,
  BARE,
  combine,
  type Invocation,
  joinPaths,
  type Library,
  NEW_NAME,
  type Perform,
  roughly,
  type Script,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const newPath: Perform = ({ args }) => asPath(args.length ? combine(args, joinPaths) : ["."]);
const absolute: Perform = ({ script, args }) =>
  asPath(combine(args, joinPaths).map((path) => pathIn(script, path)));
const joinWith =
  (join: typeof joinPaths): Perform =>
  ({ args, values }) => ({ ...asText(combine(args, join)), hasExactEnd: values.at(-1)?.isExact });
const first: Perform = ({ values }) => values[0] ?? listOf([]);
const home = ({ call }: Script): string => call.variable("HOME") || call.variable("USERPROFILE") || UNKNOWN;
const temp = ({ call }: Script): string => call.variable("TMPDIR") || "/tmp";

/** A function of one text, applied to each that its first argument may be. */
function eachText(change: (text: string) => string): Perform {
  return ({ args: [texts = []] }) => asText(texts.map(change));
}

const suffixOf = ({ texts, isExact, hasExactEnd } = UNKNOWN_VALUE): Value =>
  (isExact || hasExactEnd) && texts.every(isKnown) ? exactly(texts.map(extname)) : UNKNOWN_VALUE;

const expandHome = (path: string, script: Script): string => path.replace(/^~(?=\/|$)/, home(script));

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
  asPath(combine([...base, paths.map((path) => expandHome(path, script))], joinPaths));

/** Nothing is sure of what is missing, since unseen code may make it. */
const isOfKind =
  (wanted?: string): Perform =>
  ({ script, args: [paths = []] }) => {
    const kind = paths.length === 1 ? script.call.kindOf(placed(script, paths[0]!)) : undefined;
    if (wanted && kind !== wanted) return answer(kind && false);
    return answer(kind && (wanted === "file" || !script.mayBeStale || undefined));
  };

const tests =
  (passes: (text: string, other: string) => boolean, isAtEnd?: boolean): Perform =>
  ({ values: [text = UNKNOWN_VALUE, others = UNKNOWN_VALUE, offset] }) =>
    offset ? undefined : compare(isAtEnd && text.hasExactEnd ? exactly(text.texts) : text, others, passes);

const testPattern: Perform = (call) => {
  const [pattern, text = UNKNOWN_VALUE] = call.values;
  return tests((path, source) => new RegExp(source).test(path), true)({ ...call, values: [text, pattern!] });
};

function readVariable({ script, args: [name, fallback] }: Invocation): Value {
  return asText([script.call.variable(name?.[0] ?? "") || fallback?.[0] || UNKNOWN]);
}

function load(invocation: Invocation): Value {
  noteRead(invocation);
  return { ...UNKNOWN_VALUE, name: invocation.args[0]?.[0]?.replace(/^node:|\/promises$/g, "") };
}

/** A command's output ends with a line break, also where it would have NULs between its items. */
const splitLines: Perform = ({ args: [texts = []] }) =>
  texts.every((text) => /^$|\n$/.test(text))
    ? listOfTexts(texts.flatMap((text) => text.match(/.+/g) ?? []))
    : UNKNOWN_VALUE;

/** A slice. Where it is not known which items that leaves, any of them may be there. */
const from = (list: Value, start: number): Value =>
  list.isOrdered && start >= 0 ? { ...list, ...listOf(list.items!.slice(start)) } : roughly(list);

const VALUE_CALLS: Library = [
  [ANY, "add_argument add_subparsers set_defaults", (option) => void option.script.options.push(option)],
  [ANY, "parse_args", (call) => (call.values.length + call.fields.size > 0 ? undefined : parseOptions(call))],
  [/^List$/, "slice", ({ values: [list], args }) => from(list!, args[2] ? NaN : Number(args[1]?.[0]))],
  [BARE, "require import __import__", load],
  [/^(?:pathlib)?$/, "Path Pathname", newPath],
  [/^Path(?:name)?$/, "new joinpath join", newPath],
  [/^Bun$/, "file", newPath],
  // Unlike the others, Node's and Ruby's join does not start again at an absolute part.
  [/^(?:path|File)$/, "join", joinWith((left, right) => `${left}/${right}`)],
  [/^$|path$/, "join", joinWith(joinPaths)],
  [/^$|[Pp]ath$/, "resolve absolute", absolute],
  [ANY, "expanduser expand_path", expandPath],
  [
    BARE,
    "URL",
    ({ args: [paths = [], base] }) => asPath(base ? combine([base, [".."], paths], joinPaths) : paths),
  ],
  [ANY, "abspath realpath normpath normalize fileURLToPath stat lstat", absolute],
  [/^(?:shlex|String|Path|List)?$/, "str String toString list set Set", first],
  [/^(?:shlex|String|List)?$/, "quote trim strip sorted sort reversed", (call) => roughly(first(call)!)],
  [
    /^(?:String|shlex)$/,
    "split",
    (call) => (call.args[1] ? splitLines(call) : listOfTexts(call.args[0]?.flatMap(names) ?? [])),
  ],
  [/^String$/, "splitlines", splitLines],
  [/^String$/, "decode read", first],
  [
    /^List$/,
    "append push add extend",
    ({ values: [list, ...more] }) =>
      append(
        list!,
        more.flatMap((each) => each.items ?? each),
      ),
  ],
  [
    ANY,
    "items entries",
    ({ values: [object] }) =>
      object?.fields && listOf([...object.fields].map(([key, value]) => listOf([exactly([key]), value]))),
  ],
  [
    BARE,
    "enumerate",
    ({ values: [list = UNKNOWN_VALUE] }) =>
      listOf(itemsOf(list).map((item) => listOf([UNKNOWN_VALUE, item]))),
  ],
  [/^String$/, "endswith endsWith", tests((text, end) => text.endsWith(end), true)],
  [/^String$/, "startswith startsWith", tests((text, start) => text.startsWith(start))],
  [/^RegExp$/, "test", testPattern],
  [/^List$/, "includes has", ({ values: [list, item = UNKNOWN_VALUE] }) => compare(item, list!)],
  [ANY, "exists", isOfKind()],
  [ANY, "is_dir isdir isDirectory", isOfKind("folder")],
  [ANY, "is_file isfile isFile", isOfKind("file")],
  [ANY, "basename", eachText((path) => basename(path))],
  [ANY, "extname", ({ values }) => suffixOf(values[0])],
  [ANY, "splitext", ({ values }) => ({ ...listOf([UNKNOWN_VALUE, suffixOf(values[0])]), isOrdered: true })],
  [ANY, "dirname", folderOf],
  [ANY, "homedir home", ({ script }) => asPath([home(script)])],
  [ANY, "cwd getcwd pwd", ({ script }) => asPath([pathIn(script, ".")])],
  [ANY, "tmpdir gettempdir sys_get_temp_dir", ({ script }) => ({ texts: [temp(script)] })],
  [ANY, "mkdtempSync", eachText((prefix) => prefix + NEW_NAME)],
  [
    ANY,
    "mkdtemp mktemp mkstemp mktmpdir tempdir tempnam makeTempDir TemporaryDirectory NamedTemporaryFile",
    ({ script }) => {
      const path = asPath([`${temp(script)}/${NEW_NAME}`]);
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
    /^Path$/,
    "with_name",
    ({ args: [paths = [], name = []] }) => asPath(combine([paths.map(dirname), name], joinPaths)),
  ],
  [BARE, "array_map", ({ script, args, values }) => callLibrary(args[0]?.[0] ?? "", script, values.slice(1))],
  [/^(?:Path|os)$/, "glob iterdir scandir", globIn()],
  [/^Path$/, "rglob", globIn(["**"])],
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

export function callLibrary(
  name: string,
  script: Script,
  values: Value[],
  fields = new Map<string, Value>(),
): Value {
  const args: string[][] = [];
  for (const value of values) {
    if (value.fields && !value.name) for (const entry of value.fields) fields.set(...entry);
    else args.push(value.texts);
  }
  return findCall(name)?.({ script, args, values, fields }) ?? { ...UNKNOWN_VALUE, name: `${name}()` };
}

/** A member or an item of `owner`, or without one a name that the script has not set. */
export function propertyOf(owner: Value | undefined, key: string, script: Script): Value {
  const name = owner ? `${owner.name ?? ""}.${key}`.slice(-LONGEST_NAME) : key;
  if (/(?:^|\.)(?:env|environ|\$?ENV|\$_SERVER)\.(?!get$|fetch$)\w+$/.test(name)) {
    return asText([script.call.variable(key) || UNKNOWN]);
  }
  if (/(?:^|\.|\$)argv$/.test(name))
    return { ...listOfTexts(["-", ...script.args]), isOrdered: true, isExact: !script.mayLackOptions };
  if (/^[@$]?ARGV$/.test(name)) return listOfTexts(script.args);
  if (/^(?:None|null|undefined)$/.test(name)) return { texts: [] };
  if (name === "FILE_APPEND") return { texts: [name] };
  // For code in the command line, the working folder stands in.
  const self = (): string => script.file ?? pathIn(script, "-");
  if (/^(?:__file(?:__|name)|import\.meta\.(?:url|filename))$/i.test(name)) return asPath([self()]);
  if (/^(?:__dir(?:__|name)|import\.meta\.dir(?:name)?)$/i.test(name)) return asPath([parentOf(self())]);
  if (owner?.name === "Dir" && /[*/]/.test(key)) return glob(script, [key]);
  if (name === "String.stdout") return owner!;
  if (name === "Path.parents" || name === "Path.pathname") return { ...owner!, name };
  if (/^Path\.parent(?:s\.\d+)?$/.test(name))
    return asPath(owner!.texts.map((path) => above(path, script, Number(key) + 1)));
  if (name === "Path.name") return exactly(owner!.texts.map((path) => basename(path)));
  if (name === "Path.suffix") return exactly(owner!.texts.map((path) => extname(path)));
  if (owner?.items && key.endsWith(":")) return from(owner, parseInt(key));
  if (owner?.isOrdered && /^\d+$/.test(key)) return owner.items![Number(key)] ?? UNKNOWN_VALUE;
  if (owner && /^\d+$/.test(key)) return roughly(either(itemsOf(owner)));
  return owner?.fields?.get(key) ?? { ...UNKNOWN_VALUE, name };
}
