/** The record of an install, which lies among its scripts. docs/install.md describes the format. */
import { join } from "node:path";
import * as z from "zod/mini";
import type { Wiring } from "../client/entries.ts";
import { isRecord } from "../../../hooks/lib/records.ts";
import { readJson } from "../json/document.ts";
import { checked } from "../json/schema-faults.ts";

export const LOCK_FORMAT = 1;

const names = z.array(z.string());
const wirings = z._default(z.array(z.custom<Wiring>((each) => isRecord(each) && isRecord(each.entry))), []);
const sections = z._default(z.record(z.string(), z.record(z.string(), z.unknown())), {});
const blanks = z._default(z.record(z.string(), z.nullable(z.string())), {});
// The lock comes with a clone, and its paths say what to delete.
const innerPath = z.string().check(z.refine((path) => !/(^|\/)\.\.(\/|$)|^\/|[\\:]/.test(path)));

const bundle = z.object({
  name: z.string(),
  /** A team's preset file, if it can be found again. */
  source: z.optional(z.string()),
  hooks: names,
  /** Hooks that were uninstalled singly, and that an update must not bring back. */
  without: z.optional(names),
  options: sections,
  entries: wirings,
  skills: z._default(names, []),
});

/** What every folder of scripts records. */
export const lockBasis = z.object({
  format: z.literal(LOCK_FORMAT),
  version: z.string(),
  /** Each file's SHA-256, by its path from the folder above the scripts. */
  files: z.record(innerPath, z.string()),
});

const lockSchema = z.extend(lockBasis, {
  /** The old client that the entries are written for. */
  compat: z.optional(z.string()),
  bundles: z.array(bundle),
  /** What hookpack added to the user's files. What was there already is the user's, and stays. */
  added: z.prefault(
    z.object({ entries: wirings, options: sections, schema: z._default(z.boolean(), false) }),
    {},
  ),
  /** What was there but empty, to be left that way. */
  blanks: z.prefault(z.object({ settings: blanks, options: blanks, folders: z._default(names, []) }), {}),
});

/** A preset, a team's file or a single hook, as it was asked for. */
export type Bundle = z.output<typeof bundle>;
export type Lock = z.output<typeof lockSchema>;
export type Sections = Bundle["options"];

/** Not `.json`, so that no formatter has an opinion on it. */
export function lockFile(scripts: string): string {
  return join(scripts, "hookpack.lock");
}

export function newLock(version: string, bundles: Bundle[] = []): Lock {
  return lockSchema.parse({ format: LOCK_FORMAT, version, bundles, files: {} });
}

export function readLockAs<Schema extends z.ZodMiniType>(
  schema: Schema,
  scripts: string,
): z.output<Schema> | undefined {
  const document = readJson(lockFile(scripts));
  if (!document.root) return undefined;
  if (Number(document.value.format) > LOCK_FORMAT) {
    throw new Error(`${document.file} was written by a newer hookpack. Use that version or a later one.`);
  }
  return checked(document, schema);
}

export function readLock(scripts: string): Lock | undefined {
  return readLockAs(lockSchema, scripts);
}
