/** Node never loads a module twice, so a warm tool goes stale when any of these files changes. */
import { createRequire } from "node:module";
import { join } from "node:path";
import { ignoringErrors } from "../../system/errors.ts";
import { fileStamp, readBytes, readText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { foldersUp } from "./find.ts";
import { firstPresent } from "./known.ts";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.[^"']*)["']/g;
const INSTALL_RECORDS = [
  "node_modules/.package-lock.json",
  "node_modules/.yarn-state.yml",
  "node_modules/.yarn-integrity",
  "bun.lock",
  "bun.lockb",
];

export interface LoadedFile {
  path: string;
  stamp: string;
  hash?: string;
}

export function asLoaded(path: string): LoadedFile {
  const [stamp, bytes] = [fileStamp(path), ignoringErrors(() => readBytes(path))];
  return { path, stamp, hash: bytes && sha256(bytes) };
}

/** An install or a checkout often writes the same content again. The file is then read only once more. */
export function isAsLoaded(file: LoadedFile): boolean {
  if (fileStamp(file.path) === file.stamp) return true;
  const { stamp, hash } = asLoaded(file.path);
  if (hash === file.hash) file.stamp = stamp;
  return hash === file.hash;
}

/** pnpm's general record changes with installs that change no package, so it serves only where the other is elsewhere. */
const PNPM_RECORDS = ["node_modules/.pnpm/lock.yaml", "node_modules/.modules.yaml"];

export function installRecords(project: string, folder: string): string[] {
  return foldersUp(project, folder).flatMap((each) => [
    ...INSTALL_RECORDS.map((name) => join(each, name)),
    firstPresent(each, PNPM_RECORDS) ?? join(each, PNPM_RECORDS[1]!),
  ]);
}

/** A config or plugin written as a script, and the project's files that it imports, at any depth. */
export function scriptAndImports(script: string): string[] {
  const files = new Set([script]);
  for (const file of files) {
    if (!/\.[cm]?[jt]s$/.test(file)) continue;
    for (const [, specifier] of readText(file)?.matchAll(RELATIVE_IMPORT) ?? []) {
      files.add(
        ignoringErrors(() => createRequire(file).resolve(specifier!)) ?? join(file, "..", specifier!),
      );
    }
  }
  return [...files];
}
