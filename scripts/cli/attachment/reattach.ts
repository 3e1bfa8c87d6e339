/** What attach and detach share. As in an install, one entry runs all of an event's hooks, or they would race. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { withLf } from "../../../hooks/lib/changes/outcome.ts";
import { matcherParts } from "../../../hooks/lib/clients/matching.ts";
import { lockFile } from "../../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import { type CatalogHook, isOwn } from "../../catalog.ts";
import { changeBetween, changeTo, applyOrPreview, exclusively } from "../changes.ts";
import type { Wiring } from "../client/entries.ts";
import { blockOf, findFrontmatter, type Frontmatter, frontmatterValue } from "../client/frontmatter.ts";
import { findWirings } from "../client/settings.ts";
import { runnerCall, runnerCommand } from "../installation/entry-command.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { planFiles } from "../installation/file-plan.ts";
import { ignoreOverride } from "../installation/git.ts";
import { type Lock, ownBundle, ownIn, readLock, refuseDowngrade, renderLock } from "../installation/lock.ts";
import { wiringsFor } from "../installation/runner-entries.ts";
import { scriptFiles } from "../installation/shipped-files.ts";
import { hooksNamed } from "../installed-package.ts";
import { readExact } from "../json/document.ts";
import { layoutOf } from "../json/layout.ts";
import { forgottenHooks, upToDate } from "../own/known-hooks.ts";
import { withoutWirings, withWirings } from "./hooks-block.ts";
import { type Host, registrationsIn } from "./hosts.ts";

/** Each attached hook, with the fields that its entries carry. */
export type Attached = Record<string, { once?: boolean; statusMessage?: string }>;

const isOurs = ({ entry }: Wiring): boolean => runnerCall(entry) !== undefined;

const hasMixedLineEnds = (text: string): boolean => text.includes("\r\n") && /[^\r]\n/.test(text);

function attachedIn(frontmatter: Frontmatter): Attached {
  const attached: Attached = {};
  for (const { entry } of findWirings({ hooks: frontmatterValue(frontmatter, "hooks") })) {
    const { once, statusMessage } = entry;
    for (const hook of runnerCall(entry)?.hooks ?? []) attached[hook] = { once, statusMessage };
  }
  return attached;
}

/** Splits a `once` entry into one for each tool. The client never drops one whose matcher is a list. */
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
    const heard = sharing.map((hook) => ({ ...hook, events: registrationsIn(host, hook) }));
    return wiringsFor(heard, (task) => runnerCommand(scripts, task))
      .map((wiring) => ({ ...wiring, entry: { ...wiring.entry, ...attached[sharing[0]!.name] } }))
      .flatMap(droppable);
  });
}

function withFrontmatter({ file, kind }: Host, text: string): Frontmatter {
  const found = findFrontmatter(file, text);
  if (!found && kind === "agent") throw new Error(`${file} has no frontmatter, so it is not an agent.`);
  const fence = `---${layoutOf(text).lineEnd}`;
  return found ?? findFrontmatter(file, text.replace(/^\uFEFF?/, `$&${fence}${fence}`))!;
}

/** The file with these entries in place of hookpack's present ones, and what the lock needs to undo that. */
function rewritten(
  frontmatter: Frontmatter,
  before: string,
  wirings: Wiring[],
  lock?: Lock,
): { after: string } & Partial<Lock> {
  const { text } = frontmatter;
  const block = blockOf(frontmatter, "hooks");
  const present = withLf(block.text);
  const theirs =
    text === before ? withoutWirings(hasMixedLineEnds(block.text) ? block.text : present, isOurs) : null;
  const original = lock?.written === sha256(present) ? lock.original : theirs;
  const wanted = withWirings(withLf(original ?? ""), wirings);
  const isRestored = original && hasMixedLineEnds(original) && wanted === withLf(original);
  const lines = isRestored ? original : wanted.replaceAll("\n", layoutOf(text).lineEnd);
  const spliced = text.slice(0, block.start) + lines + text.slice(block.end);
  const after = original === null ? spliced.replace(/^(\uFEFF?)---\r?\n---\r?\n/, "$1") : spliced;
  return { after, original, written: sha256(wanted) };
}

/**
 * `decide` gives the hooks that the file should have. `fresh` take the place of those in its lock.
 * Returns false after a dry run.
 */
export function reattach(
  call: Call,
  host: Host,
  decide: (present: Attached, frontmatter: Frontmatter) => Attached,
  fresh: CatalogHook[] = [],
): Promise<boolean> {
  const { file, scripts } = host;
  return exclusively(file, async () => {
    const before = readExact(file)!;
    const frontmatter = withFrontmatter(host, before);
    const present = attachedIn(frontmatter);
    const attached = decide(present, frontmatter);
    const lock = readLock(scripts);
    if (lock && Object.keys(attached).length > 0) refuseDowngrade(lock.version);
    // Attaching a stock hook replaces an own hook of the same name.
    const stays = (name: string): boolean =>
      name in attached && !fresh.some((hook) => hook.name === name && !isOwn(hook));
    const kept = (lock?.bundles ?? []).filter(({ hooks }) => hooks.every(stays));
    const bundles = await upToDate(kept, fresh.filter(isOwn).map(ownBundle), host, call, lock);
    const hooks = hooksNamed(Object.keys(attached), ownIn(bundles));
    const { after, ...undo } = rewritten(frontmatter, before, wiringsOf(host, attached, hooks), lock);

    const recorded = lock?.files;
    const wanted = await scriptFiles(basename(scripts), hooks);
    if (hooks.length > 0) wanted.unshift(...ignoreOverride(call.project, scripts, recorded));
    const files = await planFiles(call, { base: dirname(scripts), wanted, recorded, restore: true });
    const record = { bundles: hooks.filter(isOwn).map(ownBundle), files: files.hashes, ...undo };
    const recording = changeTo(lockFile(scripts), hooks.length > 0 ? renderLock(record, scripts) : undefined);
    const steps = [files.writes, changeBetween(file, before, after)];
    // No entry may name a hook that the bundle lacks, even if the command is killed.
    const losesHooks = Object.keys(present).some((name) => !(name in attached));
    if (losesHooks && existsSync(join(scripts, BUNDLE))) steps.reverse();
    for (const note of [...files.kept, ...forgottenHooks(Object.keys(attached), hooks, "attach")])
      call.print(note);
    return applyOrPreview(call, [...steps.flat(), ...files.removals, ...recording]);
  });
}
