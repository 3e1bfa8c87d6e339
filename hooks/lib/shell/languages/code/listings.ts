/** The calls by which a script lists files. */
import { isKnown, UNKNOWN } from "../../words.ts";
import { placed } from "./file-calls.ts";
import {
  add,
  asPath,
  asText,
  combine,
  type Invocation,
  joinPaths,
  listOf,
  listOfTexts,
  NEW_NAME,
  type Perform,
  type Script,
  type Value,
} from "./values.ts";

export function glob(script: Script, patterns: string[], make?: typeof asPath): Value {
  const prefix = placed(script, "");
  const matches = (each: string): string[] =>
    script.call.glob(placed(script, each)).map((path) => path.replace(prefix, ""));
  return listOfTexts(
    patterns.flatMap((each) => (isKnown(each) ? matches(each) : each)),
    make,
  );
}

/** Unlike a shell's, pathlib's `*` matches hidden files too. */
export const globIn =
  (...patterns: string[][]): Perform =>
  ({ script, args: [folders = [], given = ["*"]] }) => {
    const withHidden = given.flatMap((each) => (/^\*(?!\*)/.test(each) ? [each, `.${each}`] : each));
    return glob(script, combine([folders, ...patterns, withHidden], joinPaths), asPath);
  };

export function listFolders(invocation: Invocation): Value {
  const {
    script,
    args: [folders = ["."]],
    fields,
  } = invocation;
  if (fields.has("withFileTypes")) return globIn()({ ...invocation, args: [folders] })!;
  const namesIn = (folder: string): string[] =>
    script.call.list(placed(script, folder)).map(({ name }) => name);
  const list = listOfTexts(folders.flatMap((folder) => (isKnown(folder) ? namesIn(folder) : UNKNOWN)));
  // A program that the script started may have added a file.
  return script.mayBeStale ? add(list, asText([NEW_NAME])) : list;
}

/** Python's os.walk. Scripts prune the folders of git and of packages, so it stays out of those. */
export function walk({ script, args: [[top = UNKNOWN] = []] }: Invocation): Value | undefined {
  const steps = (folder: string): Value[] => {
    const entries = script.call.list(placed(script, folder));
    const [folders, files] = [true, false].map((wanted) =>
      entries.filter(({ kind }) => (kind === "folder") === wanted).map(({ name }) => name),
    );
    const entered = folders!.filter((name) => !/^(?:\.git|node_modules|\.?venv)$/.test(name));
    const step = listOf([{ texts: [folder] }, listOfTexts(folders!), listOfTexts(files!)]);
    return [step, ...entered.flatMap((name) => steps(`${folder}/${name}`))];
  };
  return isKnown(top) ? script.call.ifNeeded(() => listOf(steps(top))) : undefined;
}
