/** What install, update and uninstall share: read the scope, plan, write and report. */
import { join } from "node:path";
import { displayPath } from "../../../hooks/lib/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { commit } from "../changes/commit.ts";
import { exclusively } from "../changes/exclusive.ts";
import { clientVersion, isOlder } from "../client/version.ts";
import { readCatalog } from "../installed-package.ts";
import { type FreshBundle, skillFoldersOf } from "./bundles.ts";
import { compatFor } from "./compat.ts";
import { isTracked } from "./git-exclude.ts";
import { readInstalled } from "./installed.ts";
import type { Bundle, Lock } from "./lock.ts";
import { planInstall } from "./plan.ts";
import type { Place } from "./scopes.ts";
import { summary } from "./summary.ts";

export interface Wish {
  /** The installed bundles that stay. Default: all. */
  kept?: Bundle[];
  /** New bundles, and new readings of installed ones. */
  fresh?: FreshBundle[];
  restore?: boolean;
}

function withFresh(kept: Bundle[], fresh: FreshBundle[]): Bundle[] {
  const all = [...kept, ...fresh].map(
    ({ name, source, hooks, without, options, entries, skills }): [string, Bundle] => [
      name,
      { name, source, hooks, without, options, entries, skills },
    ],
  );
  return [...new Map(all).values()];
}

function refuseHarm({ scope, project, settingsFile }: Place, lock: Lock): void {
  const { version } = readCatalog();
  if (isOlder(version, lock.version)) {
    throw new Error(`hookpack ${lock.version} made this install, and ${version} would downgrade it.`);
  }
  if (scope === "local" && isTracked(project, settingsFile)) {
    const name = displayPath(project, settingsFile);
    throw new Error(
      `${name} is committed, and local entries hold your own paths. First run: git rm --cached ${name}`,
    );
  }
}

export function reconcile(call: Call, place: Place, decide: (installed: Bundle[]) => Wish): Promise<number> {
  return exclusively(place.base, async () => {
    const installed = readInstalled(place);
    const { kept = installed.lock.bundles, fresh = [], restore = false } = decide(installed.lock.bundles);
    const bundles = withFresh(kept, fresh);
    if (bundles.length > 0) refuseHarm(place, installed.lock);
    const client = clientVersion();
    const compat = compatFor(call, { scope: place.scope, bundles, recorded: installed.lock.compat, client });
    const target = { bundles, skillFolders: skillFoldersOf(fresh), compat, restore };
    const plan = await planInstall(call, place, installed, target);
    const emptyBefore = plan.lock.blanks.folders.map((name) => join(place.base, name));
    if (!commit(call, plan.changes, emptyBefore)) return 0;
    call.print(await summary(place, installed.lock, plan, client));
    return plan.kept.some(({ outdated }) => outdated) ? 1 : 0;
  });
}
