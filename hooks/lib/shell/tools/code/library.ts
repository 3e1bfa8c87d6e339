/** What the standard libraries' functions and properties give, and the look-up of every call. */
import { dirname } from "node:path";
import { quotePattern } from "../../patterns.ts";
import { names, UNKNOWN } from "../../words.ts";
import { DATA_CALLS } from "./data-calls.ts";
import { FILE_CALLS, noteRead, placed } from "./file-calls.ts";
import {
  combine,
  type Invocation,
  joinPaths,
  type Library,
  type Script,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const asPath = (texts: string[]): Value => ({ texts, name: "Path" });
const home = ({ call }: Script): string => call.variable("HOME") || call.variable("USERPROFILE") || UNKNOWN;
const temp = ({ call }: Script): string => call.variable("TMPDIR") || "/tmp";
const here = (script: Script): string => script.call.path(placed(script, "."));

function glob(script: Script, patterns: string[]): Value {
  return asPath(
    patterns.flatMap((pattern) =>
      pattern.includes(UNKNOWN) ? pattern : script.call.glob(placed(script, pattern)),
    ),
  );
}

function load(invocation: Invocation): Value {
  noteRead(invocation);
  return { ...UNKNOWN_VALUE, name: invocation.args[0]?.[0]?.replace(/^node:|\/promises$/g, "") };
}

/** The whole tree as one step of the walk: its top, then the folders and the files relative to that. */
function walk({ script, args: [[top = UNKNOWN] = []] }: Invocation): Value {
  const prefix = `${placed(script, top)}/`;
  const below = script.call.ifNeeded(() => script.call.glob(`${quotePattern(prefix)}**/*`));
  const entries = (wantsFolders: boolean): Value => ({
    texts: below
      ?.filter((path) => (script.call.kindOf(path) === "folder") === wantsFolders)
      .map((path) => path.slice(prefix.length)) ?? [UNKNOWN],
  });
  return {
    ...UNKNOWN_VALUE,
    fields: new Map(
      [{ texts: [top] }, entries(true), entries(false)].map((value, index) => [String(index), value]),
    ),
  };
}

const VALUE_CALLS: Library = [
  [/^(?:require|import|__import__)$/, load],
  [
    /^(?:pathlib\.)?Path(?:name)?(?:\.new)?$|^Bun\.file$|^Path\.(?:joinpath|join)$/,
    ({ args }) => asPath(args.length ? combine(args, joinPaths) : ["."]),
  ],
  // Unlike the others, Node's and Ruby's join does not start again at an absolute part.
  [/^(?:path|File)\.join$/, ({ args }) => ({ texts: combine(args, (left, right) => `${left}/${right}`) })],
  [/(?:^|path\.)(?:join|resolve)$/, ({ args }) => ({ texts: combine(args, joinPaths) })],
  [
    /(?:^|\.)(?:expanduser|expand_path)$/,
    ({ script, args: [paths = []] }) => asPath(paths.map((path) => path.replace(/^~(?=\/|$)/, home(script)))),
  ],
  [
    /^Path\.(?:resolve|absolute)$|(?:^|\.)(?:abspath|realpath|normpath|normalize)$/,
    ({ args }) => asPath(args[0] ?? [UNKNOWN]),
  ],
  [/^(?:str|String|list|sorted|shlex\.quote)$/, ({ args }) => ({ texts: args[0] ?? [] })],
  [
    /^(?:String|shlex)\.split$/,
    ({ args }) => (args[1] ? UNKNOWN_VALUE : { texts: args[0]?.flatMap(names) ?? [] }),
  ],
  [
    /(?:^|\.)dirname$/,
    ({ script, args: [paths = []] }) => ({ texts: paths.map((path) => dirname(script.call.path(path))) }),
  ],
  [/(?:^|\.)homedir$|(?:Path|Dir)\.home$/, ({ script }) => asPath([home(script)])],
  [/(?:^|\.)(?:cwd|getcwd|pwd)$/, ({ script }) => asPath([here(script)])],
  [/(?:^|\.)(?:tmpdir|gettempdir|sys_get_temp_dir)$/, ({ script }) => ({ texts: [temp(script)] })],
  [
    /(?:^|\.)mkdtempSync$/,
    ({ args: [prefixes = []] }) => ({ texts: prefixes.map((prefix) => `${prefix}XXXXXX`) }),
  ],
  [
    /(?:^|\.)(?:mkdtemp|mks?temp|mktmpdir|tempdir|tempnam|makeTempDir\w*|TemporaryDirectory|NamedTemporaryFile)$/,
    ({ script }) => {
      const path = asPath([`${temp(script)}/XXXXXX`]);
      return { ...path, fields: new Map([["name", path]]) };
    },
  ],
  [
    /(?:^|\.)(?:getenv|environ\.get|env\.get|ENV\.fetch)$/,
    ({ script, args }) => ({ texts: [script.call.variable(args[0]?.[0] ?? "") || args[1]?.[0] || UNKNOWN] }),
  ],
  [/^os\.walk$/, walk],
  [
    /^String\.format$/,
    ({ args: [texts = []] }) => ({ texts: texts.map((text) => text.replace(/\{[^{}]*\}/g, UNKNOWN)) }),
  ],
  [
    /^Path\.with_suffix$/,
    ({ args: [paths = [], [suffix = UNKNOWN] = []] }) =>
      asPath(paths.map((path) => path.replace(/(?<=[^/])\.\w+$/, "") + suffix)),
  ],
  [/^array_map$/, ({ args: [[name = ""] = [], ...args], ...rest }) => callLibrary(name, { ...rest, args })],
  [/^Path\.glob$/, ({ script, args }) => glob(script, combine(args, joinPaths))],
  [
    /^Path\.rglob$/,
    ({ script, args }) => glob(script, combine([args[0]!, ["**"], args[1] ?? ["*"]], joinPaths)),
  ],
  [/^Path\.iterdir$/, ({ script, args }) => glob(script, combine([args[0]!, ["*", ".*"]], joinPaths))],
  [/(?:^|\.)i?glob(?:Sync)?$/, ({ script, args }) => glob(script, args[0] ?? [UNKNOWN])],
  [
    /(?:^|\.)(?:listdir|readdir(?:Sync)?)$/,
    ({ script, args: [folders = ["."]] }) => ({
      texts: folders.flatMap((folder) =>
        folder.includes(UNKNOWN) ? UNKNOWN : script.call.list(placed(script, folder)).map(({ name }) => name),
      ),
    }),
  ],
];

const LIBRARY = [...VALUE_CALLS, ...FILE_CALLS, ...DATA_CALLS];
const LONGEST_NAME = 200;

export function isInLibrary(name: string): boolean {
  return LIBRARY.some(([pattern]) => pattern.test(name));
}

export function callLibrary(name: string, invocation: Invocation): Value {
  const perform = LIBRARY.find(([pattern]) => pattern.test(name))?.[1];
  return perform?.(invocation) ?? { ...UNKNOWN_VALUE, name: `${name}()` };
}

/** A member or an item of `owner`, or without one a name that the script has not set. */
export function propertyOf(owner: Value | undefined, key: string, script: Script): Value {
  const name = owner ? `${owner.name ?? ""}.${key}`.slice(-LONGEST_NAME) : key;
  if (/(?:^|\.)(?:env|environ|\$?ENV|\$_SERVER)\.(?!get$|fetch$)\w+$/.test(name)) {
    return { texts: [script.call.variable(key) || UNKNOWN], name: "String" };
  }
  if (/(?:^|\.|\$)argv\.[1-9]$/.test(name)) return { texts: [script.args[Number(key) - 1] ?? UNKNOWN] };
  if (/^[@$]?ARGV$/.test(name)) return { texts: script.args };
  if (name === "FILE_APPEND") return { texts: [name] };
  if (name === "__dirname") return asPath([here(script)]);
  if (owner?.name === "Dir" && /[*/]/.test(key)) return glob(script, [key]);
  if (name === "Path.parent") return asPath(owner!.texts.map((path) => dirname(script.call.path(path))));
  if (owner && /^\d+$/.test(key)) return { texts: owner.texts };
  return owner?.fields?.get(key) ?? { ...UNKNOWN_VALUE, name };
}
