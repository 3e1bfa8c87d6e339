/** The calls by which a script changes files or starts commands. */
import type { FileEffectKind } from "../../analysis.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import {
  ANY,
  asText,
  BARE,
  type Invocation,
  joinPaths,
  type Library,
  MEMBER,
  type Perform,
  type Script,
  type Value,
} from "./values.ts";

const LONGEST_PATH = 1000;
/** Any other command's output is taken to be shown, since it may hold a secret. */
const LISTS_FILES = /^git (?:ls-files|diff --name-only)[\w ./=-]*$/;
const MODES: [RegExp, FileEffectKind][] = [
  [/^(?:a|>>)/, "append"],
  [/^[w>]/, "overwrite"],
  [/[x+]/, "edit"],
];

/** `path` as a word of the command, after any change of folder in the script. */
export function placed({ folder }: Script, path: string): string {
  return folder ? joinPaths(folder, path) : path;
}

export const pathIn = (script: Script, path: string): string => script.call.path(placed(script, path));

function affect(script: Script, kind: FileEffectKind, paths: string[] = [UNKNOWN], text?: string): void {
  const { call, read } = script;
  for (const path of paths.map((word) => placed(script, word))) {
    if (kind === "read") read.add(call.path(path));
    const isEdit = kind === "overwrite" && read.has(call.path(path));
    if (isKnown(path)) call.affect(isEdit ? "edit" : kind, path, { text });
    // A computed name is nearly always a new or regenerated file, so it is noted as a gap and not as a loss.
    else call.gap("a script uses a file whose name it computes");
  }
}

/** For a library's loader, whose argument may be a file or may be anything else. */
export function noteRead({ script, args: [texts = []] }: Invocation): void {
  for (const text of texts) if (text.length < LONGEST_PATH) script.read.add(pathIn(script, text));
}

function remove({ script, args, fields }: Invocation, recursive = fields.has("recursive")): void {
  const paths = (args[0] ?? fields.get("path")?.texts ?? [UNKNOWN]).map((word) => placed(script, word));
  const { call, isWholeProgram } = script;
  for (const path of paths)
    if (isKnown(path) || recursive || !isWholeProgram) call.affect("delete", path, { recursive });
    else call.pass.hasUnknownInput = script.mayBeStale = true;
}

function open({ script, args: [first, second, third], fields }: Invocation): void {
  // Perl puts a handle first, and the mode before the name.
  const [, sign, name] = /^(>>|>|\+?<)\s*(.*)/s.exec(second?.[0] ?? "") ?? [];
  const mode = sign ?? fields.get("mode")?.texts[0] ?? second?.[0] ?? "r";
  const [, kind] = MODES.find(([letters]) => letters.test(mode)) ?? [];
  affect(script, kind ?? "read", sign ? (name ? [name] : third) : first);
}

function write({ script, args: [paths, content, flags], fields }: Invocation): void {
  const appends =
    (fields.get("flag") ?? fields.get("flags") ?? fields.get("mode"))?.texts[0]?.startsWith("a") ||
    flags?.[0] === "FILE_APPEND";
  affect(script, appends ? "append" : "overwrite", paths, content?.[0]);
}

function transfer(program: string[]): Perform {
  return ({ script, args: [sources = [], destinations = []] }) => {
    // With several of each, which source goes where is not known.
    if (destinations.length !== 1 || ![...sources, ...destinations].every(isKnown)) return;
    script.call.run([...program, "--", ...sources, ...destinations], { cwd: script.folder });
  };
}

/** Takes a command line or its words, since most of these functions take either. */
function start({ script, args, fields }: Invocation): Value | void {
  script.mayBeStale = true;
  const cwd = fields.get("cwd")?.texts[0];
  const nesting = { cwd: cwd ? placed(script, cwd) : script.folder };
  const words = args.length ? args : [fields.get("args")?.texts ?? []];
  const first = words[0]!;
  const whole = words.flat().join(" ");
  if (LISTS_FILES.test(whole))
    return asText([script.call.capture(names(whole), { ...nesting, stdout: { to: "captured", into: [] } })]);
  if (/\s/.test(first[0] ?? "")) for (const line of first) script.call.script(line, nesting);
  else if (first[0] && isKnown(first[0])) script.call.run(words.flat(), nesting);
  else script.call.gap("a script starts a command that it computes");
}

const removeTree: Perform = (call) => remove(call, true);

/** Without `recursive` only an empty folder goes, which loses nothing but changes what later tests find. */
const removeFolder: Perform = (call) =>
  call.fields.has("recursive") ? removeTree(call) : void (call.script.mayBeStale = true);

const affects =
  (kind: FileEffectKind): Perform =>
  ({ script, args }) =>
    affect(script, kind, args[0]);

// A bare name was imported on its own, or is a built-in.
const FILES = /^$|(?:^|\.)(?:os|fs\w*|fs-extra|promises|Deno|[Ff]ile|FileUtils|IO|Path|shutil|Bun)$/;

export const FILE_CALLS: Library = [
  [
    ANY,
    "rmtree remove_tree rm_r rm_rf rm_rf! remove_dir remove_entry remove_entry_secure emptyDir rimraf",
    removeTree,
  ],
  [/(?:^|\.)rimraf$/, "sync", removeTree],
  [/^(?:fse|fs-extra|fs)$/, "remove", removeTree],
  [FILES, "rmdir", removeFolder],
  [BARE, "unlink", (call) => remove({ ...call, args: call.args.length ? [call.args.flat()] : [] })],
  [MEMBER, "unlink rmSync", remove],
  [/^(?:File|Path)$/, "delete", remove],
  [FILES, "rm rm_f remove", remove],
  [
    /^(?:del)?$/,
    "deleteSync deleteAsync",
    (call) => removeTree({ ...call, args: [call.args[0]?.flatMap(call.script.call.glob) ?? []] }),
  ],

  [FILES, "open fopen new", open],
  [ANY, "writeFile writeTextFile createWriteStream write_text write_bytes file_put_contents", write],
  [/^(?:File|IO|Bun|Path)$/, "write", write],
  [MEMBER, "to_csv to_json to_parquet to_excel to_pickle savefig", affects("overwrite")],
  [FILES, "truncate", affects("overwrite")],
  [ANY, "appendFile", ({ script, args }) => affect(script, "append", args[0], args[1]?.[0])],
  [ANY, "readFile readTextFile read_text read_bytes file_get_contents", affects("read")],
  [/^(?:File|IO|Path)$/, "read readlines text json", affects("read")],

  [/^(?:os|Path)$/, "replace", transfer(["mv"])],
  [FILES, "rename move mv", transfer(["mv"])],
  [FILES, "copytree cpSync", transfer(["cp", "-rT"])],
  [FILES, "copy copy2 copyfile copyFile cp cp_r", transfer(["cp", "-r"])],
  [
    FILES,
    "mkdir makedirs mkdir_p",
    ({ script, args }) =>
      args[0]?.filter(isKnown).forEach((path) => script.call.makeFolder(placed(script, path))),
  ],
  [ANY, "chdir", ({ script, args }) => void (script.folder = pathIn(script, args[0]?.[0] ?? UNKNOWN))],

  [/^(?:os|Kernel|IO|io)?$/, "system popen", start],
  [/^os$/, "execute", start],
  [/^(?:Bun|child_process|cp)?$/, "exec shell_exec passthru execa execaCommand $", start],
  [ANY, "execSync execFile spawn", start],
  [/^subprocess$/, "run call check_call check_output Popen getoutput", start],
];
