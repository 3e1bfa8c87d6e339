/** The record that lies in every folder of scripts: of an install, a plugin or an attachment. */
import { dirname, relative, resolve } from "node:path";
import * as z from "zod/mini";
import { lockFile, withPaths } from "../../../hooks/lib/project/own-sources.ts";
import { realPath, toPosix } from "../../../hooks/lib/system/paths.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { HOOK_NAME, type OwnHook } from "../../catalog.ts";
import type { Wiring } from "../client/entries.ts";
import { isOlder, OLDEST_CLIENT } from "../client/version.ts";
import { readCatalog } from "../installed-package.ts";
import { checkedValue, CONFLICT, parseJson, readExact, unlessFaulty } from "../json/document.ts";
import { renderJson } from "../json/layout.ts";
import type { Hashes } from "./file-plan.ts";

const LOCK_FORMAT = 1;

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

const isOldClient = z.transform((client: string) => isOlder(client, OLDEST_CLIENT));

const lockSchema = z.object({
  format: z.literal(LOCK_FORMAT),
  version: z.string(),
  /** The entries do without PostToolBatch. 0.1.0 recorded the version of the client that they were for. */
  compat: z.optional(z.union([z.boolean(), z.pipe(z.string(), isOldClient)])),
  /** The install was asked to do without the mod. */
  noMod: z.optional(z.boolean()),
  /** The other clients that have entries. */
  agents: z.optional(z.array(z.enum(["codex", "gemini"]))),
  /** As `files`, for the Skills in `.agents`. */
  agentFiles: z.optional(z.record(innerPath, z.string())),
  bundles: z.array(bundle),
  /**
   * Each file's SHA-256 with CRLF read as LF, by its path from the folder above the scripts, or "source" for
   * a Skill's file that is not a copy.
   * While a command is under way it holds the old hash and the new, so that a killed one can be finished.
   */
  files: z.record(innerPath, z.string()),
  /** For an attachment: the `hooks` key as the user wrote it, or null if there was no frontmatter. */
  original: z.optional(z.nullable(z.string())),
  /** The hash of that key with hookpack's entries in it. While it fits, `original` is still right. */
  written: z.optional(z.string()),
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

/** One thing that was installed by name: a preset, a team's file or a single hook. */
export type Bundle = z.output<typeof bundle>;
export type Lock = z.output<typeof lockSchema>;
export type Sections = Bundle["options"];

export function ownIn(bundles: Bundle[]): OwnHook[] {
  return bundles.flatMap(({ own = [] }) => own);
}

export function hookBundle(name: string): Bundle {
  return { name, hooks: [name], options: {}, entries: [], skills: [] };
}

/** What `install ./<name>.ts` adds. Its name holds no folder, so that a file that has moved replaces it. */
export function ownBundle(hook: OwnHook): Bundle {
  return { ...hookBundle(hook.name), name: `${hook.name}.ts`, own: [hook] };
}

/** Of two with one name, the later takes the earlier one's place. */
export function distinctBundles<Each extends Bundle>(bundles: Each[]): Each[] {
  return [...new Map(bundles.map((each) => [each.name, each])).values()];
}

function withOwnPaths(bundles: Bundle[], convert: (path: string) => string): Bundle[] {
  return bundles.map((each) => ({ ...each, own: each.own?.map((own) => withPaths(own, convert)) }));
}

/** A lock's text. Of each bundle, only what the schema knows is recorded. */
export function renderLock(lock: Partial<Lock> & Pick<Lock, "bundles" | "files">, scripts: string): string {
  const bundles = withOwnPaths(lock.bundles, (path) => toPosix(relative(realPath(scripts), path)));
  const { version } = readCatalog();
  const text = renderJson({ format: LOCK_FORMAT, version, ...lock, bundles: z.array(bundle).parse(bundles) });
  // A checkout may have changed the line ends.
  return readExact(lockFile(scripts))?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

export function refuseDowngrade(installed: string): void {
  const { version } = readCatalog();
  if (isOlder(version, installed))
    throw new Error(`hookpack ${installed} made this install, and ${version} would downgrade it.`);
}

export function newLock(bundles: Bundle[]): Lock {
  return lockSchema.parse({ format: LOCK_FORMAT, version: readCatalog().version, bundles, files: {} });
}

function bothHashes(one: Hashes = {}, other: Hashes = {}): Hashes {
  const files = Object.entries(other).map(([name, hash]): [string, string] => {
    const old = one[name] ?? hash;
    return [name, old.includes(hash) ? old : `${old} ${hash}`];
  });
  return { ...one, ...Object.fromEntries(files) };
}

/** All that either lock has put in place. A file counts as unedited if either shipped it so. */
export function bothLocks(
  one: Lock,
  other: Lock,
): Pick<Lock, "files" | "agents" | "agentFiles" | "added" | "blanks"> {
  return {
    files: bothHashes(one.files, other.files),
    agents: [...new Set([one, other].flatMap(({ agents = [] }) => agents))],
    agentFiles: bothHashes(one.agentFiles, other.agentFiles),
    added: {
      entries: [...one.added.entries, ...other.added.entries],
      options: { ...other.added.options, ...one.added.options },
      schema: one.added.schema || other.added.schema,
    },
    blanks: {
      settings: { ...one.blanks.settings, ...other.blanks.settings },
      options: { ...one.blanks.options, ...other.blanks.options },
      agents: { ...one.blanks.agents, ...other.blanks.agents },
      folders: [...new Set([...one.blanks.folders, ...other.blanks.folders])],
    },
  };
}

function parseLock(file: string, text: string): Lock | undefined {
  const document = parseJson(file, text);
  if (!document.root) return undefined;
  if (Number(document.value.format) > LOCK_FORMAT)
    throw new Error(`${file} was written by a newer hookpack. Use that version or a later one.`);
  // 0.1.0 recorded no bundles for an attachment.
  if (document.value.written) document.value.bundles ??= [];
  const lock = checkedValue(document, lockSchema);
  return { ...lock, bundles: withOwnPaths(lock.bundles, (path) => resolve(realPath(dirname(file)), path)) };
}

/** One that git could not merge holds what either side installed. */
export function readLock(scripts: string): Lock | undefined {
  const file = lockFile(scripts);
  const text = readExact(file) ?? "";
  if (text.search(CONFLICT) < 0) return parseLock(file, text);
  // What git merged around the conflict need not fit both sides.
  const side = (group: string): Lock | undefined => parseLock(file, text.replace(CONFLICT, group));
  const [ours, theirs] = ["$1", "$2"].map((group) => unlessFaulty(() => side(group)));
  if (!ours || !theirs) return ours ?? theirs;
  const version = isOlder(ours.version, theirs.version) ? theirs.version : ours.version;
  const bundles = distinctBundles([...ours.bundles, ...theirs.bundles]);
  return { ...theirs, ...ours, ...bothLocks(ours, theirs), version, bundles };
}

/** A damaged lock is left to the commands that need all of it. */
export function bundlesAt(scripts: string): Bundle[] {
  return unlessFaulty(() => readLock(scripts))?.bundles ?? [];
}
