/** Secret files as this project sees them: the known names, the user's lists, and what is shared on purpose. */
import { existsSync } from "node:fs";
import { aliasesOf } from "../../project/aliases.ts";
import { shellQuote } from "../../system/command-line.ts";
import { readSmallText } from "../../system/files.ts";
import { isTracked } from "../../project/git-tracking.ts";
import { displayPath } from "../../system/paths.ts";
import { findCredentials } from "../credentials.ts";
import { type SecretFileKind, secretFileKind, secretTextKind } from "../secret-files.ts";
import { names, showWord } from "../../shell/words.ts";
import { filesBelow } from "../../system/walk.ts";
import type { SecretContext } from "../../../secret-guard.ts";
import { storedCopies } from "./stored-copies.ts";

export interface SecretFile {
  path: string;
  /** For a message. */
  name: string;
  /** Only some of its lines are secret. */
  mixed: boolean;
  /** What the agent can do in place of reading it. */
  instead: string;
}

export interface Secrets {
  project: string;
  isAllowed: (path: string) => boolean;
  /** Judges the path as it is written, which is cheap enough for every file of a tree. */
  named: (path: string) => SecretFile | undefined;
  /** Also sees through symlinks and the sandbox's overlay. */
  at: (path: string) => SecretFile | undefined;
  below: (folder: string, followsLinks?: boolean) => SecretFile[];
}

const SHARED_SETTINGS = /\.env\.(?:test|testing|development|dev|ci)$/;
/** Packages and caches hold test keys, and far too many files to look through. */
const NOT_SEARCHED = new Set(
  names("node_modules .git .venv venv site-packages __pycache__ target vendor .next .cache"),
);
const USE_UNSEEN = "Let the program that needs it read it, or ask the person.";

/** Many frameworks have these committed, with values that work only on a developer's machine. */
export function holdsSharedSettings(path: string, textAt = path): boolean {
  return (
    SHARED_SETTINGS.test(path) &&
    existsSync(textAt) &&
    findCredentials(readSmallText(textAt) ?? "").length === 0
  );
}

export async function secretsOf({ project, options: { files, allow } }: SecretContext): Promise<Secrets> {
  const patterns =
    files.length + allow.length > 0 ? await import("../../system/path-patterns.ts") : undefined;
  const isListed = patterns?.matchingPaths(project, files) ?? (() => false);
  const isAllowed = patterns?.matchingPaths(project, allow) ?? (() => false);

  const copyAt = storedCopies(project);

  function kindOf(path: string): SecretFileKind | "listed" | undefined {
    const copy = copyAt(path);
    const original = copy?.original ?? path;
    const isNameless = copy && !copy.original;
    // A baseline keeps no name, so it may be a copy of any listed file.
    if (isNameless && copy.isBaseline && files.length > 0) return "listed";
    const kind =
      (isListed(original) ? "listed" : secretFileKind(original, path)) ??
      (isNameless ? secretTextKind(readSmallText(path) ?? "") : undefined);
    if (!kind || isAllowed(original)) return undefined;
    return kind !== "listed" && holdsSharedSettings(original, path) && isTracked(original) ? undefined : kind;
  }

  function named(path: string): SecretFile | undefined {
    const kind = kindOf(path);
    if (!kind) return undefined;
    const name = showWord(displayPath(project, path));
    const hints: Record<string, string> = {
      "environment file": `\`grep -o '^[A-Za-z_][A-Za-z0-9_ ]*=' ${shellQuote(name)}\` lists its names, and \`>>\` adds a line.`,
      "settings file": "grep can show its other lines.",
    };
    return {
      path,
      name,
      mixed: kind === "settings file",
      instead: `${USE_UNSEEN} ${hints[kind] ?? ""}`.trim(),
    };
  }

  const at = (path: string): SecretFile | undefined => aliasesOf(project, path).map(named).find(Boolean);

  const walked = new Map<string, SecretFile[]>();
  function below(folder: string, followsLinks = false): SecretFile[] {
    const key = `${followsLinks} ${folder}`;
    if (walked.has(key)) return walked.get(key)!;
    const found: SecretFile[] = [];
    for (const { path, isLink } of filesBelow(folder, NOT_SEARCHED)) {
      const file = isLink ? followsLinks && at(path) : named(path);
      if (file) found.push({ ...file, path });
    }
    walked.set(key, found);
    return found;
  }

  return { project, isAllowed, named, at, below };
}
