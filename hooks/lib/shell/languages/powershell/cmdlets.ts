/** The cmdlets that steer a script: locations, pipelines, and starting other code. */
import { basename } from "node:path";
import { parentOf } from "../../locate.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import { joinPaths } from "../code/values.ts";
import { asOptions, type Bound, type Cmdlet } from "./binding.ts";
import { runBlock, runSource } from "./evaluate.ts";
import { FILE_CMDLETS } from "./file-cmdlets.ts";
import { resolve } from "./items.ts";
import { callMethod, compare, propertyOf } from "./operators.ts";
import { ANYTHING, NOTHING, start, truthOf, type Value } from "./session.ts";

const COMPARISONS = "eq ne like notlike match notmatch in notin gt ge lt le";

function moves(pushes: boolean): Cmdlet {
  return {
    positional: "path=literalpath=lp",
    switches: "passthru",
    run({ session, texts }) {
      const { call, locations } = session;
      const folder = call.path(resolve(session, texts("path")[0] ?? (pushes ? "." : "~")));
      session.failed = isKnown(folder) && call.kindOf(folder, true) !== "folder";
      const onError = texts("erroraction")[0] ?? session.variables.get("erroractionpreference")?.texts[0];
      if (!session.failed) locations.splice(0, pushes ? 0 : 1, folder);
      else if (/^stop$/i.test(onError ?? "") && !session.uncertainBranches) session.ended = true;
    },
  };
}

function forEach({ session, input = NOTHING, get, texts }: Bound): Value {
  const block = get("process")?.block;
  const member = texts("process")[0]?.toLowerCase() ?? "";
  if (!block)
    return member === "delete" ? callMethod(session, member, [input]) : propertyOf(session, input, member);
  // The body is followed even with nothing to run on, since an earlier program may have made something.
  const items = input.texts.length ? input.texts.map((text) => ({ texts: [text] })) : [NOTHING];
  return { texts: items.flatMap((item) => runBlock(session, block, { _: item }).texts) };
}

function where({ session, input = NOTHING, get, texts }: Bound): Value {
  const block = get("property")?.block;
  const operator = names(COMPARISONS).find(get);
  const test = (item: Value): Value => {
    if (block) return runBlock(session, block, { _: item });
    const property = propertyOf(session, item, texts("property")[0]?.toLowerCase() ?? "");
    return operator ? compare(property, `-${operator}`, get("value") ?? ANYTHING) : property;
  };
  return { texts: input.texts.filter((text) => truthOf(test({ texts: [text] })) !== false) };
}

const PREVIEW = "Preview it with -WhatIf, and let the person confirm.";
const wipes = (what: string, catastrophic = false): Cmdlet => ({
  run: ({ session }) => session.call.lose({ what, catastrophic, instead: PREVIEW }),
});

const CMDLETS: Record<string, Cmdlet> = {
  ...FILE_CMDLETS,
  "set-location sl cd chdir": moves(false),
  "push-location pushd": moves(true),
  "pop-location popd": {
    run({ session: { locations } }) {
      if (locations.length > 1) locations.shift();
    },
  },
  "get-location gl pwd": { run: ({ session }) => ({ texts: session.locations.slice(0, 1) }) },
  "set-alias sal new-alias nal": {
    positional: "name value",
    run: ({ session, texts }) =>
      void session.aliases.set(texts("name").join().toLowerCase(), texts("value").join()),
  },
  "join-path": {
    positional: "path childpath...",
    switches: "resolve",
    run: ({ texts }) => ({ texts: texts("path").map((path) => [path, ...texts("childpath")].join("/")) }),
  },
  "split-path": {
    positional: "path",
    switches: "parent leaf",
    run: ({ texts, input, is }) => ({
      texts: (input?.texts ?? texts("path")).map((path) =>
        (is("leaf") ? basename : parentOf)(path.replaceAll("\\", "/")),
      ),
    }),
  },
  "new-temporaryfile": {
    run: ({ session }) => ({ texts: [joinPaths(session.call.variable("TMPDIR") || "/tmp", "XXXXXX.tmp")] }),
  },
  "write-output echo write": {
    positional: "inputobject...",
    run(bound) {
      start(bound, ["echo", ...bound.texts("inputobject")]);
      return bound.get("inputobject") ?? bound.input;
    },
  },
  "foreach-object foreach %": {
    positional: "process=parallel=membername",
    valued: "throttlelimit",
    run: forEach,
  },
  "where-object where ?": { positional: "property=filterscript value", switches: COMPARISONS, run: where },
  // Which of the items are kept is not worked out, so all of them are.
  "sort-object sort select-object select get-unique gu": {
    valued: "expandproperty",
    run: ({ session, input = NOTHING, texts }) =>
      texts("expandproperty").reduce((value, name) => propertyOf(session, value, name.toLowerCase()), input),
  },
  "invoke-expression iex": {
    positional: "command",
    run: ({ session, get, input }) => runSource(session, (get("command") ?? input)?.texts.join("\n") ?? ""),
  },
  "start-process saps start": {
    positional: "filepath argumentlist=args",
    valued: "workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror",
    switches: "wait nonewwindow passthru",
    run({ session, texts }) {
      const line = texts("argumentlist").join(" ");
      const words = (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
      const cwd = resolve(session, texts("workingdirectory")[0] ?? ".");
      session.call.run([texts("filepath")[0] ?? UNKNOWN, ...words], { cwd });
    },
  },
  "invoke-sqlcmd": {
    positional: "query",
    valued: "database inputfile serverinstance connectionstring",
    run: (bound) =>
      start(bound, ["sqlcmd", ...asOptions(bound, { query: "-Q", database: "-d", inputfile: "-i" })]),
  },
  "format-volume clear-disk remove-partition": wipes("everything on a disk or volume", true),
  "clear-recyclebin": wipes("everything in the Recycle Bin"),
};

const HOSTED = /^remove-(?:az(?!context|account)|s3|ec2|rds|ddb|cfn)/;
const BY_NAME = new Map(
  Object.entries(CMDLETS).flatMap(([key, cmdlet]) => names(key).map((name) => [name, cmdlet])),
);

/** `name` is in lower case, and may be an alias. */
export function cmdletNamed(name: string): Cmdlet | undefined {
  return HOSTED.test(name)
    ? wipes("hosted data or resources")
    : BY_NAME.get(name.replace(/^microsoft\.[\w.]+\\/, ""));
}
