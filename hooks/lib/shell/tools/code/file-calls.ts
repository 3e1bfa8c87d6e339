/** The calls by which a script changes files or starts commands. */
import type { FileEffectKind } from "../../analysis.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import { type Invocation, joinPaths, type Library, type Script } from "./values.ts";

const LONGEST_PATH = 1000;

/** `path` as a word of the command, after any change of folder in the script. */
export function placed({ folder }: Script, path: string): string {
  return folder ? joinPaths(folder, path) : path;
}

function affect(script: Script, kind: FileEffectKind, paths: string[] = [UNKNOWN], text?: string): void {
  for (const path of paths.map((word) => placed(script, word))) {
    // Scripts compute most of the names that they write, and nearly always for new or rewritten files.
    if (!isKnown(path)) script.call.gap("a script uses a file whose name it computes");
    else if (kind === "read") script.read.add(script.call.path(path));
    const isEdit = kind === "overwrite" && script.read.has(script.call.path(path));
    if (isKnown(path)) script.call.affect(isEdit ? "edit" : kind, path, { text });
  }
}

/** For a library's loader, whose argument may be a file or may be anything else. */
export function noteRead({ script, args: [texts = []] }: Invocation): void {
  for (const text of texts)
    if (text.length < LONGEST_PATH) script.read.add(script.call.path(placed(script, text)));
}

function remove({ script, args, fields }: Invocation, recursive: boolean): void {
  for (const path of args[0] ?? fields.get("path")?.texts ?? [UNKNOWN])
    script.call.affect("delete", placed(script, path), { recursive });
}

function open({ script, args: [first, second, third], fields }: Invocation): void {
  // Perl puts a handle first, and the mode before the name.
  const [, sign, name] = /^(>>|>|\+?<)\s*(.*)/s.exec(second?.[0] ?? "") ?? [];
  const mode = sign ?? fields.get("mode")?.texts[0] ?? second?.[0] ?? "r";
  const kind = /^(?:a|>>)/.test(mode)
    ? "append"
    : /^[w>]/.test(mode)
      ? "overwrite"
      : /[x+]/.test(mode)
        ? "edit"
        : "read";
  affect(script, kind, sign ? (name ? [name] : third) : first);
}

function write({ script, args: [paths, content, flags], fields }: Invocation): void {
  const appends =
    (fields.get("flag") ?? fields.get("mode"))?.texts[0]?.startsWith("a") || flags?.[0] === "FILE_APPEND";
  affect(script, appends ? "append" : "overwrite", paths, content?.[0]);
}

function transfer(program: string[]): Library[number][1] {
  return ({ script, args: [sources = [], destinations = []] }) => {
    // With several of each, which source goes where is not known.
    if (destinations.length !== 1 || ![...sources, ...destinations].every(isKnown)) return;
    script.call.run([...program, "--", ...sources, ...destinations], { cwd: script.folder });
  };
}

/** Takes a command line or its words, since most of these functions take either. */
function start({ script, args, fields }: Invocation): void {
  const cwd = fields.get("cwd")?.texts[0];
  const nesting = { cwd: cwd ? placed(script, cwd) : script.folder };
  const words = args.length ? args : [fields.get("args")?.texts ?? []];
  const first = words[0]!;
  if (/\s/.test(first[0] ?? "")) for (const line of first) script.call.script(line, nesting);
  else if (first[0] && isKnown(first[0])) script.call.run(words.flat(), nesting);
  else script.call.gap("a script starts a command that it computes");
}

// A bare name was imported on its own, or is a built-in.
const FILES = String.raw`(?:^|(?:^|\.)(?:os|fs\w*|fs-extra|promises|Deno|[Ff]ile|FileUtils|IO|Path|shutil|Bun)\.)`;
const ofFiles = (methods: string): RegExp => new RegExp(`${FILES}(?:${methods})$`);

export const FILE_CALLS: Library = [
  [
    /(?:^|\.)(?:rmtree|remove_tree|rm_rf?|remove_(?:dir|entry\w*)|emptyDir(?:Sync)?|rimraf(?:Sync|\.sync)?)$/,
    (call) => remove(call, true),
  ],
  [/^(?:fse|fs-extra|fs)\.remove(?:Sync)?$/, (call) => remove(call, true)],
  [ofFiles("rmdir(?:Sync)?"), (call) => (call.fields.has("recursive") ? remove(call, true) : undefined)],
  [
    /^unlink$/,
    (call) =>
      remove({ ...call, args: call.args.length ? [call.args.flat()] : [] }, call.fields.has("recursive")),
  ],
  [
    /\.(?:unlink|unlinkSync|rmSync)$|^(?:File|Path)\.delete$/,
    (call) => remove(call, call.fields.has("recursive")),
  ],
  [ofFiles("(?:rm|rm_f|remove|unlink)(?:Sync)?"), (call) => remove(call, call.fields.has("recursive"))],
  [ofFiles("f?open(?:Sync)?|new"), open],
  [
    /(?:^|\.)(?:write(?:Text)?File(?:Sync)?|createWriteStream|write_text|write_bytes|file_put_contents)$|^(?:File|IO|Bun|Path)\.write$/,
    write,
  ],
  [
    /\.(?:to_(?:csv|json|parquet|excel|pickle)|savefig)$/,
    ({ script, args }) => affect(script, "overwrite", args[0]),
  ],
  [
    /(?:^|^del\.)delete(?:Sync|Async)$/,
    (call) => remove({ ...call, args: [call.args[0]?.flatMap(call.script.call.glob) ?? []] }, true),
  ],
  [ofFiles("truncate(?:Sync)?"), ({ script, args }) => affect(script, "overwrite", args[0])],
  [/(?:^|\.)appendFile(?:Sync)?$/, ({ script, args }) => affect(script, "append", args[0], args[1]?.[0])],
  [
    /(?:^|\.)(?:read(?:Text)?File(?:Sync)?|read_text|read_bytes|file_get_contents)$|^(?:File|IO|Path)\.(?:read|readlines|text|json)$/,
    ({ script, args }) => affect(script, "read", args[0]),
  ],
  [/^(?:os|Path)\.replace$/, transfer(["mv"])],
  [ofFiles("(?:rename|move|mv)(?:Sync)?"), transfer(["mv"])],
  [ofFiles("(?:copy|copy2|copy[fF]ile|copytree|cp|cp_r)(?:Sync)?"), transfer(["cp", "-r"])],
  [
    ofFiles("(?:mkdir|makedirs|mkdir_p)(?:Sync)?"),
    ({ script, args }) =>
      args[0]?.filter(isKnown).forEach((path) => script.call.makeFolder(placed(script, path))),
  ],
  [/(?:^|\.)chdir$/, ({ script, args }) => void (script.folder = placed(script, args[0]?.[0] ?? UNKNOWN))],
  [
    /^(?:os\.|Kernel\.|IO\.|io\.)?(?:system|popen)$|^os\.execute$|^(?:exec|shell_exec|passthru|execa\w*|(?:Bun\.)?\$)$/,
    start,
  ],
  [/(?:^|\.)(?:(?:exec|execFile|spawn)Sync|execFile|spawn)$|^(?:child_process|cp)\.exec$/, start],
  [/^subprocess\.(?:run|call|check_call|check_output|Popen|getoutput)$/, start],
  [/(?:^|\.)(?:read|load|parse|open)\w*$/i, noteRead],
];
