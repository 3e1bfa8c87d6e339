/** The record of an install, which lies among its scripts. */
import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import type { Wiring } from "../client/entries.ts";
import { OLDEST_CLIENT } from "../client/events.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { lockFile, withPaths } from "../../../hooks/lib/project/own-sources.ts";
import { realPath, toPosix } from "../../../hooks/lib/system/paths.ts";
import { HOOK_NAME, type OwnHook } from "../../catalog.ts";
import { renderJson } from "../json/layout.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { isOlder } from "../client/version.ts";
import { conflictOffset, conflictSides } from "../json/conflict.ts";
import { FileFault, type JsonDocument, parseJson, readExact, readJson } from "../json/document.ts";
import { readCatalog } from "../installed-package.ts";
import { checked } from "../json/schema-faults.ts";
import { contentHash } from "./file-plan.ts";

export const LOCK_FORMAT = 1;

const names = z.array(z.string());
const wirings = z._default(z.array(z.custom<Wiring>((each) => isRecord(each) && isRecord(each.entry))), []);
const sections = z._default(z.record(z.string(), z.record(z.string(), z.unknown())), {});
const blanks = z._default(z.record(z.string(), z.nullable(z.string())), {});
// The lock comes with a clone, and its paths say what to delete.
const innerPath = z.string().check(z.refine((path) => !/(^|\/)\.\.(\/|$)|^\/|[\\:]/.test(path)));

const hookName = z.string().check(z.regex(HOOK_NAME));
const ownHook = z.looseObject({
  name: hookName,
  summary: z.string(),
  file: z.string(),
  inputs: z.record(z.string(), z.string()),
  events: z.array(z.looseObject({ event: z.string().check(z.regex(/^\w+$/)), timeout: z.number() })),
  optionsSchema: z.looseObject({}),
  commands: z.record(z.string(), z.looseObject({ summary: z.string() })),
});

const bundle = z.object({
  name: z.string(),
  /** A team's preset file or a hook's source, if it can be found again. */
  source: z.optional(z.string()),
  hooks: names,
  /** Those of them that a team wrote, described so that no command has to run a source to learn about it. */
  own: z.optional(z.array(ownHook as unknown as z.ZodMiniType<OwnHook>)),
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
  bundles: z._default(z.array(bundle), []),
  /**
   * Each file's SHA-256 with CRLF read as LF, by its path from the folder above the scripts.
   * While a command is under way it holds the old hash and the new, so that a killed one can be finished.
   */
  files: z.record(innerPath, z.string()),
});

const lockSchema = z.extend(lockBasis, {
  /** The entries do without PostToolBatch. 0.1.0 recorded the version of the client that they were for. */
  compat: z.optional(
    z.union([
      z.boolean(),
      z.pipe(
        z.string(),
        z.transform((client) => isOlder(client, OLDEST_CLIENT)),
      ),
    ]),
  ),
  /** The install was asked to do without the mod. */
  noMod: z.optional(z.boolean()),
  /** The other clients that have entries. */
  agents: z.optional(z.array(z.enum(["codex", "gemini"]))),
  /** As `files`, for the Skills in `.agents`. */
  agentFiles: z.optional(z.record(innerPath, z.string())),
  bundles: z.array(bundle),
  /** What hookpack added to the user's files. What was there already is the user's, and stays. */
  added: z.prefault(
    z.object({ entries: wirings, options: sections, schema: z._default(z.boolean(), false) }),
    {},
  ),
  /** What was there but empty, to be left that way. `null` is a file that was not there. */
  blanks: z.prefault(
    z.object({
      settings: blanks,
      options: blanks,
      agents: z.optional(z.record(z.string(), blanks)),
      folders: z._default(names, []),
    }),
    {},
  ),
});

/** A preset, a team's file or a single hook, as it was asked for. */
export type Bundle = z.output<typeof bundle>;
type LockBasis = z.output<typeof lockBasis>;
export type Lock = z.output<typeof lockSchema>;
export type Sections = Bundle["options"];

export { lockFile };

export function ownIn(bundles: Bundle[]): OwnHook[] {
  return bundles.flatMap(({ own = [] }) => own);
}

/** What `install ./<name>.ts` adds. Its name holds no folder, so that a file that has moved replaces it. */
export function ownBundle(hook: OwnHook): Bundle {
  return { name: `${hook.name}.ts`, hooks: [hook.name], own: [hook], options: {}, entries: [], skills: [] };
}

function withOwnPaths<Each extends LockBasis>(lock: Each, convert: (path: string) => string): Each {
  const bundles = lock.bundles.map((each) => ({
    ...each,
    own: each.own?.map((own) => withPaths(own, convert)),
  }));
  return { ...lock, bundles };
}

export function renderLock(lock: LockBasis, scripts: string): string {
  return renderJson(withOwnPaths(lock, (path) => toPosix(relative(realPath(scripts), path))));
}

export function refuseDowngrade(installed: string): void {
  const { version } = readCatalog();
  if (isOlder(version, installed))
    throw new Error(`hookpack ${installed} made this install, and ${version} would downgrade it.`);
}

export function newLock(version: string, bundles: Bundle[] = []): Lock {
  return lockSchema.parse({ format: LOCK_FORMAT, version, bundles, files: {} });
}

function lockIn<Schema extends z.ZodMiniType<LockBasis>>(
  schema: Schema,
  document: JsonDocument,
): z.output<Schema> | undefined {
  if (!document.root) return undefined;
  if (Number(document.value.format) > LOCK_FORMAT) {
    throw new Error(`${document.file} was written by a newer hookpack. Use that version or a later one.`);
  }
  return withOwnPaths(checked(document, schema), (path) => resolve(realPath(dirname(document.file)), path));
}

export function readLockAs<Schema extends z.ZodMiniType<LockBasis>>(
  schema: Schema,
  scripts: string,
): z.output<Schema> | undefined {
  return lockIn(schema, readJson(lockFile(scripts)));
}

/** All that either side of a merge installed. A file counts as unedited if either side shipped it so. */
function joined(ours: Lock, theirs: Lock, scripts: string): Lock {
  const isPresent = ([name, hash]: [string, string]): boolean =>
    contentHash(readBytes(join(dirname(scripts), name)) ?? Buffer.alloc(0)) === hash;
  return {
    ...ours,
    version: isOlder(ours.version, theirs.version) ? theirs.version : ours.version,
    compat: ours.compat ?? theirs.compat,
    noMod: ours.noMod ?? theirs.noMod,
    agents: (ours.agents ?? theirs.agents) && [
      ...new Set([ours, theirs].flatMap(({ agents = [] }) => agents)),
    ],
    agentFiles: ours.agentFiles ?? theirs.agentFiles,
    blanks: { ...ours.blanks, agents: ours.blanks.agents ?? theirs.blanks.agents },
    bundles: [...new Map([...ours.bundles, ...theirs.bundles].map((each) => [each.name, each])).values()],
    files: {
      ...theirs.files,
      ...ours.files,
      ...Object.fromEntries(Object.entries(theirs.files).filter(isPresent)),
    },
    added: {
      entries: [...ours.added.entries, ...theirs.added.entries],
      options: { ...theirs.added.options, ...ours.added.options },
      schema: ours.added.schema || theirs.added.schema,
    },
  };
}

export function readLock(scripts: string): Lock | undefined {
  const file = lockFile(scripts);
  const text = readExact(file) ?? "";
  if (conflictOffset(text) < 0) return lockIn(lockSchema, parseJson(file, text));
  const [ours, theirs] = conflictSides(text).flatMap((side) => {
    try {
      return lockIn(lockSchema, parseJson(file, side)) ?? [];
    } catch (error) {
      // What git merged around the conflict need not fit both sides.
      if (error instanceof FileFault) return [];
      throw error;
    }
  });
  return ours && theirs ? joined(ours, theirs, scripts) : ours;
}
