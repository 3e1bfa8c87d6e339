/** The project's secret files: those with a known name and those in the options, less those that are allowed. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { ignoredAmong, trackedAmong } from "../../project/many-files.ts";
import { aliasesOf } from "../../project/project.ts";
import { isIgnored } from "../../project/repository.ts";
import { showWord } from "../../shell/words.ts";
import { readSmallText } from "../../system/files.ts";
import { pathMatcher } from "../../system/path-matcher.ts";
import { displayPath } from "../../system/paths.ts";
import { filesBelow } from "../../system/walk.ts";
import { type Credential, findCredentials } from "../credentials.ts";
import { mayNameSecret } from "../names.ts";
import { scan } from "../scan.ts";
import { type SecretFileKind, secretFileKind, secretTextKind } from "../secret-files.ts";
import { looksChosen } from "../values.ts";
import { secretsIn } from "./lines.ts";
import { storedCopies } from "./stored-copies.ts";

/** Where secrets come from. `name` is fit for a message. */
export interface SecretSource {
  name: string;
  /** `search` is a file that a search of a folder comes across, and `program` a tool such as `gh auth token`. */
  kind: SecretFileKind | "listed file" | "search" | "variable" | "program" | "compose file";
}

/** Secrets that would end up where they should not. */
export type Leak =
  | { to: "conversation"; from: SecretSource }
  | { to: "network"; from: SecretSource | Credential[] }
  /** A file that git tracks, or would after `git add`. `file` is its name for a message. */
  | { to: "tracked file"; file: string; from: SecretSource | Credential[] }
  | { to: "index" | "commit"; files: string[] };

/** The project, and the patterns of the files that are secret besides the known ones, or never are. */
export interface SecretScope {
  project: string;
  options: { files: string[]; allow: string[] };
}

export interface SecretFile extends SecretSource {
  path: string;
  /** A sandbox's pack of many small files. It may be too large to read. */
  isPack?: boolean;
  /** It is secret unless git tracks this path. */
  unlessTracked?: string;
  /** It is secret if git ignores this path, but not its folder: a build's folder has copies of tracked files. */
  ifIgnored?: string;
}

export interface Secrets {
  project: string;
  isAllowed: (path: string) => boolean;
  /** Judges the path as it is written, and leaves to `confirmed` what only git can tell. */
  candidate: (path: string) => SecretFile | undefined;
  named: (path: string) => SecretFile | undefined;
  /** Also sees through symlinks. */
  at: (path: string) => SecretFile | undefined;
  /** The candidates in a tree. */
  below: (folder: string, followsLinks?: boolean) => SecretFile[];
}

const SHARED_SETTINGS = /\.env\.(?:test|testing|development|dev|ci)$/;
const SAMPLES = /(?:^|\/)_*(?:test|fixture|example|playground|e2e)s?_*\//;
const LOCAL_SETTINGS =
  /(?:[\\/](?:(?:app)?settings|config|secrets?|credentials|application|database|env|key|gradle)|[\\/._-](?:local|override|secrets?|env|tfvars))(?:[._-]\w+)?\.(?:py|rb|[cm]?[jt]s|ya?ml|json|toml|properties|php|exs|sh|\w*config)$/i;
/** Packages and caches hold test keys, and far too many files to look through. */
const NOT_SEARCHED =
  /^(?:node_modules|\.git|\.?venv|site-packages|__pycache__|target|vendor|\.next|\.cache)$/;

/** Many frameworks commit .env.test and the like, with values that work only on a developer's machine. */
export function holdsSharedSettings(path: string, textAt = path): boolean {
  return (
    SHARED_SETTINGS.test(path) &&
    existsSync(textAt) &&
    findCredentials(readSmallText(textAt) ?? "").length === 0
  );
}

/** Stricter than a search for credentials, since a person may have typed a weak password into a sample. */
export function mayHoldSecret(text: string | undefined): boolean {
  return text === undefined || mayNameSecret(text) || secretsIn(text).length > 0;
}

/** Asks git once about them all, and not at all about a file that is secret wherever it lies. */
export function confirmed(files: SecretFile[]): SecretFile[] {
  const tracked = trackedAmong(files.flatMap(({ unlessTracked }) => unlessTracked ?? []));
  const ignored = ignoredAmong(files.flatMap(({ ifIgnored: path }) => (path ? [path, dirname(path)] : [])));
  return files.filter(({ unlessTracked = "", ifIgnored: path }) =>
    path ? ignored.has(path) && !ignored.has(dirname(path)) : !tracked.has(unlessTracked),
  );
}

export async function secretsOf({ project, options: { files, allow } }: SecretScope): Promise<Secrets> {
  const isListed = await pathMatcher(project, files);
  const isAllowed = await pathMatcher(project, allow);
  const copyAt = storedCopies(project);

  function candidate(path: string): SecretFile | undefined {
    const copy = copyAt(path);
    const original = copy?.original ?? path;
    const as = (kind: SecretSource["kind"]): SecretFile => ({
      path,
      kind,
      name: showWord(displayPath(project, path)),
      isPack: copy?.isPack,
    });
    const isNameless = copy && !copy.original;
    // A baseline copy does not record its original, which may therefore be any listed file.
    if (copy?.isPack || (isNameless && copy.isBaseline && files.length > 0)) return as("listed file");
    const kind =
      (isListed(original) ? "listed file" : secretFileKind(original, path)) ??
      (isNameless ? secretTextKind(readSmallText(path) ?? "") : undefined);
    if (!(kind ?? LOCAL_SETTINGS.test(original)) || isAllowed(original)) return undefined;
    if (!kind) {
      // Where a person keeps settings out of git, code counts too, and so does a password that they chose.
      const text = readSmallText(path) ?? "";
      if (findCredentials(text).length > 0) return isIgnored(original) ? as("settings file") : undefined;
      const hasPassword = scan(text).some(
        ({ kind, start, end }) => /pass|pwd/i.test(kind) && looksChosen(text.slice(start, end)),
      );
      return hasPassword ? { ...as("settings file"), ifIgnored: original } : undefined;
    }
    const isSample =
      kind === "environment file" &&
      SAMPLES.test(displayPath(project, original)) &&
      !mayHoldSecret(readSmallText(path));
    const isShared = isSample || (kind !== "listed file" && holdsSharedSettings(original, path));
    return { ...as(kind), unlessTracked: isShared ? original : undefined };
  }

  const named = (path: string): SecretFile | undefined => confirmed([candidate(path) ?? []].flat())[0];
  const at = (path: string): SecretFile | undefined => aliasesOf(project, path).map(named).find(Boolean);

  const walked = new Map<string, SecretFile[]>();
  function below(folder: string, followsLinks = false): SecretFile[] {
    const key = `${followsLinks} ${folder}`;
    if (walked.has(key)) return walked.get(key)!;
    const found: SecretFile[] = [];
    for (const { path, kind } of filesBelow(folder, NOT_SEARCHED)) {
      const file = kind === "link" ? followsLinks && at(path) : candidate(path);
      if (file) found.push({ ...file, path });
    }
    return walked.set(key, found).get(key)!;
  }

  return { project, isAllowed, candidate, named, at, below };
}
