/**
 * What a sandbox keeps in the state folder. A file's name is its path from the root, with forward slashes.
 *
 *   sandboxes/<hash>/<folder>/     the tree that the agent works in. It appears once it is whole
 *   sandboxes/<hash>.records/
 *     root            the real tree's path
 *     packs/          each file as both trees last had it, for telling who has changed what: its base
 *     base/           the bases that no pack holds, or that have changed since
 *     manifest.json   the names that have a base, with stamps that save reading the files
 *     held            names that the edit tools wrote, which count even if git ignores them
 *     apply/, undo/   while one of these writes the real tree, the way back
 */
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectRepository } from "../project/repository.ts";
import { sandboxTreeOf } from "../state/session-sandbox.ts";
import { privateFolder, readState, stateRoot, writeState } from "../state/state.ts";
import { readText, writeAtomic } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { homeFolder, isInside, realPath } from "../system/paths.ts";
import { originalPath, sandboxAround, type Trees } from "../system/sandbox-paths.ts";
import { entriesOf } from "../system/walk.ts";

const FORMAT = 2;
/** Copying a large project's packages takes minutes on a slow disk. */
const PATIENCE_MS = 1_800_000;
export const STRANDED_DAYS = 30;

export interface Sandbox extends Trees {
  /** The real project: the root, or a folder in that repository. */
  project: string;
  records: string;
  base: string;
  packs: string;
}

/** A sandbox that is whole, and whose lock this process holds. */
export interface OpenSandbox extends Sandbox {
  manifest: Manifest;
}

export type Side = "root" | "tree";
/**
 * `packed` is the base's place in the packs. `formerBase` is the hash of what both sides have changed alike.
 * `conflict` is the hash of three texts that git could not merge, and then the reason.
 */
export type Stamps = Partial<Record<Side | "packed" | "formerBase" | "conflict", string>>;

export interface Manifest {
  /** Each side's stamp from when it was the same as the base. */
  files: Map<string, Stamps>;
  /**
   * What git ignores, with each side's stamp from when it was copied, and the times at which that began and ended.
   * What was too large has no stamp for the tree.
   */
  ignored: Map<string, Stamps & { times?: Record<Side, number> }>;
  /** The real repository's commit and branch, as the sandbox's last took them over. */
  head?: string;
  /** The real repository's branches, tags and stash, likewise. */
  refs: Map<string, string>;
  /** Recognises the real tree after it has been renamed. */
  identity?: string;
}

const isTooWide = (root: string): boolean =>
  [stateRoot(), homeFolder()].some((each) => each && isInside(root, realPath(each)));

/** `folder` is the project, on either side. The whole repository around it is copied. */
export function sandboxOf(folder: string): Sandbox {
  const project = originalPath(realPath(folder));
  const repository = projectRepository(project);
  const root = sandboxAround(folder)?.root ?? (repository && !isTooWide(repository) ? repository : project);
  return sandboxAt(root, project);
}

function sandboxAt(root: string, project: string): Sandbox {
  const tree = sandboxTreeOf(root);
  const records = `${dirname(tree)}.records`;
  return { project, root, tree, records, base: join(records, "base"), packs: join(records, "packs") };
}

/** The real trees that have a sandbox. Some may be gone. */
export function sandboxedRoots(): string[] {
  const folder = join(stateRoot(), "sandboxes");
  return entriesOf(folder).flatMap(({ name }) => readText(join(folder, name, "root")) ?? []);
}

/** The sandboxes of projects that have been deleted or moved, or whose disk is not mounted. */
export const strandedSandboxes = (): Sandbox[] =>
  sandboxedRoots().flatMap((root) => (existsSync(root) ? [] : sandboxAt(root, root)));

/** Those of them that nothing has used for long. Taking the lock renews the folder's time. */
export const expiredSandboxes = (): Sandbox[] =>
  strandedSandboxes().filter(
    ({ records }) => Date.now() - statSync(records).mtimeMs > STRANDED_DAYS * 86_400_000,
  );

/** Stays the same when a folder is renamed. It includes the birth time, since an inode's number may be reused. */
export function identityOf(folder: string): string | undefined {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats?.birthtimeMs ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

export function openRecords({ root, records }: Sandbox): void {
  if (existsSync(join(records, "root"))) return;
  if (isTooWide(root))
    throw new Error(`${root} holds your home or hookpack's state folder, so it cannot have a sandbox`);
  privateFolder("sandboxes");
  mkdirSync(records, { recursive: true, mode: 0o700 });
  writeAtomic(join(records, "root"), root);
}

export function exclusively<Result>(sandbox: Sandbox, work: () => Promise<Result>): Promise<Result> {
  openRecords(sandbox);
  return withLock(join(sandbox.records, "work"), work, PATIENCE_MS);
}

interface Stored
  extends Record<"files" | "ignored", [string, Stamps][]>, Pick<Manifest, "head" | "identity"> {
  format: number;
  refs: [string, string][];
}

export const manifestFile = ({ records }: Sandbox): string => join(records, "manifest.json");

export function readManifest(sandbox: Sandbox): Manifest {
  const { format = FORMAT, files, ignored, refs, ...rest } = readState<Stored>(manifestFile(sandbox)) ?? {};
  if (format !== FORMAT) throw new Error(`This sandbox has format ${format}. Update hookpack to open it.`);
  return { ...rest, files: new Map(files), ignored: new Map(ignored), refs: new Map(refs) };
}

export function writeManifest(sandbox: OpenSandbox): void {
  const { files, ignored, refs, head, identity } = sandbox.manifest;
  writeState(manifestFile(sandbox), {
    format: FORMAT,
    head,
    identity: identityOf(sandbox.root) ?? identity,
    files: [...files],
    ignored: [...ignored],
    refs: [...refs],
  } satisfies Stored);
}

export const interruptionFile = ({ records }: Sandbox): string => join(records, "interrupted.json");

/** Gives, once, the command that was killed and has been rolled back, with the words for the person. */
export function takeInterruption(sandbox: Sandbox): { verb: string; notice: string } | undefined {
  const verb = readState<string>(interruptionFile(sandbox));
  if (!verb) return undefined;
  rmSync(interruptionFile(sandbox), { force: true });
  return { verb, notice: `The last sandbox ${verb} was cut short, so what it had written was taken back.` };
}

/** How many changes waited when they were last counted. Counting is too slow for a status line. */
export const countFile = ({ records }: Sandbox): string => join(records, "count.json");
