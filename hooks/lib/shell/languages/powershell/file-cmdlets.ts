/** The cmdlets that list, read and change files. Most become the POSIX command that does the same. */
import { basename, dirname, isAbsolute } from "node:path";
import { UNKNOWN } from "../../words.ts";
import { union } from "../code/values.ts";
import { asOptions, type Bound, type Cmdlet } from "./binding.ts";
import { below, isWanted, list, NOT_A_FILE, resolve, targets } from "./items.ts";
import { ANYTHING, NOTHING, start, type Step, truthValue, type Value } from "./session.ts";

const ITEMS = "literalpath=lp=pspath filter include exclude";
const REGISTRY = /^(?:hklm|hkcu|registry|cert):/i;

function remove(bound: Bound): void {
  if (bound.texts("path").some((word) => REGISTRY.test(word))) {
    return bound.session.call.lose({ what: "a registry key or certificate", instead: "Export it first." });
  }
  const searches = bound.is("recurse") && (bound.get("include") ?? bound.get("filter"));
  const paths = searches
    ? below(bound, targets(bound), Infinity)
    : targets(bound).filter((path) => isWanted(bound, path));
  const flags = [...(bound.is("recurse") ? ["-r"] : []), ...(bound.is("force") ? ["-f"] : [])];
  // Unlike rm, PowerShell does not follow a link because of a trailing slash.
  if (paths.length)
    start(bound, ["rm", ...flags, "--", ...paths.map((path) => path.replace(/(?<=[^/:])\/+$/, ""))]);
}

function transfers(flags: (bound: Bound) => string[]): Cmdlet {
  return {
    positional: "path destination",
    valued: ITEMS,
    switches: "force recurse passthru container",
    run(bound) {
      const sources = targets(bound).filter((path) => isWanted(bound, path));
      const destination = resolve(bound.session, bound.texts("destination")[0] ?? ".");
      if (sources.length) start(bound, [...flags(bound), "--", ...sources, destination]);
    },
  };
}

function writes(appends: boolean, path = "path", value = "value"): Cmdlet {
  return {
    positional: `${path} ${value}`,
    valued: `${ITEMS} width delimiter`,
    switches: "force append nonewline noclobber=nooverwrite passthru asbytestream notypeinformation",
    run(bound) {
      if (bound.is("noclobber") && !bound.is("append")) return;
      const input = bound.get(value.split("=")[0]!) ?? bound.input ?? NOTHING;
      writeTo({ ...bound, input }, targets(bound, []), appends || bound.is("append"));
    },
  };
}

export function writeTo({ session, input }: Step, paths: string[], appends: boolean): void {
  const { call, read } = session;
  const text = input?.texts.map((line) => `${line}\n`).join("");
  for (const path of paths) {
    call.affect(appends ? "append" : read.has(call.path(path)) ? "edit" : "overwrite", path, { text });
  }
}

function read(bound: Bound): Value {
  const { call } = bound.session;
  const paths = targets(bound);
  start({ ...bound, input: undefined }, ["cat", "--", ...paths]);
  // Once it is all in memory, writing the file back is an edit. In a running pipeline it is not.
  if (bound.stdout?.to === "captured") for (const path of paths) bound.session.read.add(call.path(path));
  const lines = paths.map((path) => ({ texts: call.readFile(path)?.trimEnd().split(/\r?\n/) ?? [UNKNOWN] }));
  return { texts: union(lines) };
}

function create(bound: Bound, isFolder: boolean): Value {
  const name = bound.texts("name")[0];
  const paths = (bound.get("path")?.texts ?? ["."]).map((word) =>
    resolve(bound.session, name ? `${word}/${name}` : word),
  );
  const { call } = bound.session;
  const target = bound.texts("value")[0];
  for (const path of paths) {
    if (isFolder) start(bound, ["mkdir", "-p", "--", path]);
    else if (/^(?:sym|junc)/i.test(bound.texts("itemtype")[0] ?? "") && target)
      call.makeLink(path, resolve(bound.session, target));
    else if (bound.is("force") || !call.kindOf(path)) call.affect("overwrite", path, { text: target ?? "" });
  }
  return { texts: paths };
}

const CREATES = { positional: "path", valued: "name itemtype=type value=target", switches: "force" };

export const FILE_CMDLETS: Record<string, Cmdlet> = {
  "remove-item ri rm del erase rd rmdir": {
    positional: "path",
    valued: ITEMS,
    switches: "recurse force",
    run: remove,
  },
  "get-childitem gci ls dir": {
    positional: "path filter",
    valued: "literalpath=lp include exclude depth attributes",
    switches: "recurse=s force file=af directory=ad name hidden",
    run: list,
  },
  "get-item gi resolve-path rvpa convert-path cvpa": {
    positional: "path",
    valued: ITEMS,
    switches: "force",
    run: (bound) => ({ texts: targets(bound) }),
  },
  "test-path": {
    positional: "path",
    valued: "literalpath=lp",
    run(bound) {
      const paths = targets(bound);
      const isFile = !bound.texts("path").some((word) => NOT_A_FILE.test(word));
      const exists = paths.some((path) => bound.session.call.kindOf(path));
      // A missing file may be made by an earlier program, so the answer is then unknown.
      return truthValue(isFile && exists ? true : undefined);
    },
  },
  "get-content gc cat type import-csv ipcsv": {
    positional: "path",
    valued: `${ITEMS} totalcount=first=head tail=last readcount delimiter`,
    switches: "raw wait force asbytestream",
    run: read,
  },
  "select-string sls": {
    positional: "pattern path",
    valued: "literalpath=lp context include exclude",
    switches: "simplematch casesensitive quiet list notmatch allmatches raw",
    run(bound) {
      const switches = Object.entries({ simplematch: "-F", quiet: "-q", notmatch: "-v" });
      const flags = switches.flatMap(([name, flag]) => (bound.is(name) ? flag : []));
      const options = ["-iE", ...flags, ...asOptions(bound, { pattern: "-e" })];
      // Files that are piped in are searched, and anything else is text.
      const piped = bound.input?.texts.filter(
        (text) => text === UNKNOWN || (isAbsolute(text) && bound.session.call.kindOf(text) === "file"),
      );
      start(bound, ["grep", ...options, "--", ...targets(bound, piped ?? [])]);
      return ANYTHING;
    },
  },
  "copy-item cpi cp copy": transfers((bound) => (bound.is("recurse") ? ["cp", "-r"] : ["cp"])),
  "move-item mi mv move": transfers((bound) => (bound.is("force") ? ["mv"] : ["mv", "-n"])),
  "rename-item rni ren": {
    positional: "path newname",
    valued: "literalpath=lp",
    switches: "force passthru",
    run(bound) {
      const name = basename(resolve(bound.session, bound.texts("newname")[0] ?? UNKNOWN));
      for (const path of targets(bound)) start(bound, ["mv", "-n", "--", path, `${dirname(path)}/${name}`]);
    },
  },
  "set-content": writes(false),
  "add-content ac": writes(true),
  "out-file tee-object tee export-csv epcsv export-clixml": writes(false, "path=filepath", "inputobject"),
  "clear-content clc": {
    positional: "path",
    valued: ITEMS,
    switches: "force",
    run: (bound) =>
      targets(bound).forEach((path) => bound.session.call.affect("overwrite", path, { text: "" })),
  },
  "new-item ni": { ...CREATES, run: (bound) => create(bound, /^d/i.test(bound.texts("itemtype")[0] ?? "")) },
  "mkdir md": { ...CREATES, run: (bound) => create(bound, true) },
  "invoke-webrequest iwr invoke-restmethod irm": {
    positional: "uri",
    valued: "outfile infile method body headers contenttype",
    run(bound) {
      const saved = bound.texts("outfile").flatMap((word) => ["-o", resolve(bound.session, word)]);
      return start(bound, [
        "curl",
        ...bound.texts("uri"),
        ...asOptions(bound, { method: "-X", infile: "-T" }),
        ...saved,
      ]);
    },
  },
};
