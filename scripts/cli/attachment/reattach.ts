/** What attach and detach share. A Skill gets the runner too, since separate entries would race. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { matcherParts } from "../../../hooks/lib/clients/matching.ts";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { type CatalogHook, isOwn } from "../../catalog.ts";
import { changeBetween, changeTo } from "../changes/changes.ts";
import { commit } from "../changes/commit.ts";
import { exclusively } from "../changes/exclusive.ts";
import type { Wiring } from "../client/entries.ts";
import { blockOf, findFrontmatter, type Frontmatter, parseBlock } from "../client/frontmatter.ts";
import { findWirings } from "../client/settings.ts";
import { ignoreOverride } from "../installation/git-ignore.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { keptNotes, planFiles } from "../installation/file-plan.ts";
import {
  lockBasis,
  lockFile,
  ownBundle,
  ownIn,
  readLockAs,
  refuseDowngrade,
  renderLock,
  LOCK_FORMAT,
} from "../installation/lock.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { runnerWirings } from "../installation/runner-entries.ts";
import { scriptFiles } from "../installation/shipped-files.ts";
import { hooksNamed, readCatalog } from "../installed-package.ts";
import { readExact } from "../json/document.ts";
import { layoutOf } from "../json/layout.ts";
import { upToDate } from "../own/known-hooks.ts";
import { blockValue, withoutWirings, withWirings } from "./hooks-block.ts";
import { type Host, registrationsIn } from "./hosts.ts";

/** Each attached hook, with the fields that its entries carry. */
export type Attached = Record<string, { once?: boolean; statusMessage?: string }>;

const attachmentLock = z.extend(lockBasis, {
  /** The `hooks` key as the user wrote it, or null if there was no frontmatter. */
  original: z.nullable(z.string()),
  /** The hash of that key with hookpack's entries in it. While it fits, `original` is still right. */
  written: z.string(),
});

const isOurs = ({ entry }: Wiring): boolean => runnerCall(entry) !== undefined;

const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
const hasMixedLineEnds = (text: string): boolean => text.includes("\r\n") && /[^\r]\n/.test(text);

function attachedIn(block: string): Attached {
  const pairs = findWirings(blockValue(block)).flatMap(({ entry }) =>
    (runnerCall(entry)?.hooks ?? []).map((hook) => [
      hook,
      { once: entry.once, statusMessage: entry.statusMessage },
    ]),
  );
  return Object.fromEntries(pairs) as Attached;
}

/** The client drops a `once` entry only if its matcher is the very name that matched, and not a list. */
function droppable(wiring: Wiring): Wiring[] {
  if (!wiring.entry.once || !wiring.matcher) return [wiring];
  return matcherParts(wiring.matcher).map((matcher) => ({ ...wiring, matcher }));
}

/** Hooks share an entry only if they share its fields. */
function wiringsOf(host: Host, attached: Attached, hooks: CatalogHook[]): Wiring[] {
  const scripts = { locate: host.locate, remedy: "Repeat hookpack attach." };
  const fieldsOf = (name: string): string => JSON.stringify(attached[name]);
  return [...new Set(hooks.map(({ name }) => fieldsOf(name)))].flatMap((fields) => {
    const sharing = hooks.filter(({ name }) => fieldsOf(name) === fields);
    const wirings = runnerWirings(scripts, sharing, (hook) => registrationsIn(host, hook));
    return wirings.flatMap((wiring) =>
      droppable({
        ...wiring,
        entry: { ...wiring.entry, ...(JSON.parse(fields) as object) },
      }),
    );
  });
}

function withFrontmatter({ file, kind }: Host, text: string): Frontmatter {
  const found = findFrontmatter(file, text);
  if (!found && kind === "agent") throw new Error(`${file} has no frontmatter, so it is not an agent.`);
  const fence = `---${layoutOf(text).lineEnd}`;
  return found ?? findFrontmatter(file, text.replace(/^\uFEFF?/, `$&${fence}${fence}`))!;
}

/** `decide` gives the hooks that the file should have. `fresh` take the place of those in its lock. Returns whether the change was for real. */
export function reattach(
  call: Call,
  host: Host,
  decide: (present: Attached, frontmatter: Frontmatter) => Attached,
  fresh: CatalogHook[] = [],
): Promise<boolean> {
  return exclusively(host.file, async () => {
    const before = readExact(host.file)!;
    const frontmatter = withFrontmatter(host, before);
    const block = blockOf(frontmatter, "hooks");
    parseBlock(frontmatter, block);
    const present = withLf(block.text);
    const attached = decide(attachedIn(present), frontmatter);

    const lock = readLockAs(attachmentLock, host.scripts);
    if (lock && Object.keys(attached).length > 0) refuseDowngrade(lock.version);
    const staying = ownIn(lock?.bundles ?? []).filter(
      ({ name }) => name in attached && !fresh.some((hook) => hook.name === name),
    );
    const described = await Promise.all(staying.map((hook) => upToDate(hook, call.project, lock!.version)));
    const hooks = hooksNamed(Object.keys(attached), [...described, ...fresh]);
    const own =
      frontmatter.text === before
        ? withoutWirings(hasMixedLineEnds(block.text) ? block.text : present, isOurs)
        : null;
    const original = lock?.written === sha256(present) ? lock.original : own;
    const wanted = withWirings(withLf(original ?? ""), wiringsOf(host, attached, hooks));
    const { text } = frontmatter;
    const isRestored = original && hasMixedLineEnds(original) && wanted === withLf(original);
    const lines = isRestored ? original : wanted.replaceAll("\n", layoutOf(text).lineEnd);
    const spliced = text.slice(0, block.start) + lines + text.slice(block.end);
    const after = original === null ? spliced.replace(/^(\uFEFF?)---\r?\n---\r?\n/, "$1") : spliced;

    const shipped = await scriptFiles(basename(host.scripts), hooks);
    const files = await planFiles(call, {
      base: dirname(host.scripts),
      wanted:
        shipped.length > 0
          ? [...ignoreOverride(call.project, host.scripts, lock?.files ?? {}), ...shipped]
          : [],
      recorded: lock?.files ?? {},
      restore: true,
    });
    const record: z.output<typeof attachmentLock> = {
      format: LOCK_FORMAT,
      version: readCatalog().version,
      bundles: hooks.filter(isOwn).map(ownBundle),
      files: files.hashes,
      original,
      written: sha256(wanted),
    };
    const recording = changeTo(
      lockFile(host.scripts),
      shipped.length > 0 ? renderLock(record, host.scripts) : undefined,
    );
    // No entry may name a hook that the bundle lacks, even if the command is killed.
    const onlyLoses = Object.keys(attachedIn(present)).some((name) => !(name in attached));
    const rewiring = changeBetween(host.file, before, after);
    const changes = [
      ...(onlyLoses && existsSync(join(host.scripts, BUNDLE))
        ? [...rewiring, ...files.writes]
        : [...files.writes, ...rewiring]),
      ...files.removals,
      ...recording,
    ];
    keptNotes(files.kept, call.project).forEach((note) => call.print(note));
    return commit(call, changes);
  });
}
