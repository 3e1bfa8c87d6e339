/** What install, update and uninstall share: read the scope, plan, write and report. */
import { dirname, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { commit } from "../changes/commit.ts";
import { exclusively } from "../changes/exclusive.ts";
import { OLDEST_CLIENT } from "../client/events.ts";
import { clientVersion, isOlder } from "../client/version.ts";
import { withOwnUpToDate } from "../own/known-hooks.ts";
import { AGENT_NAMES } from "./agents.ts";
import { contentsOf, type FreshBundle, skillFoldersOf } from "./bundles.ts";
import { isTracked } from "./git-exclude.ts";
import { readInstalled } from "./installed.ts";
import { type Bundle, type Lock, readLock, refuseDowngrade } from "./lock.ts";
import { goesWithoutMod } from "./mod-files.ts";
import { planInstall } from "./plan.ts";
import { closeSandboxes, hasSandbox } from "./sandboxes.ts";
import { type Place, placeOf } from "./scopes.ts";
import { summary } from "./summary.ts";

export interface Wish {
  /** The installed bundles that stay. Default: all. */
  kept?: Bundle[];
  /** New bundles, and new readings of installed ones. */
  fresh?: FreshBundle[];
  addedAgents?: Agent[];
  removedAgents?: Agent[];
  restore?: boolean;
}

function withFresh(kept: Bundle[], fresh: FreshBundle[]): Bundle[] {
  const all = [...kept, ...fresh].map(
    ({ name, source, hooks, own, without, options, entries, skills }): [string, Bundle] => [
      name,
      { name, source, hooks, own, without, options, entries, skills },
    ],
  );
  return [...new Map(all).values()];
}

/** Project and local scope have one folder of Skills between them. The project's serve both. */
function withoutSharedSkills({ scope, project }: Place, bundle: FreshBundle): FreshBundle {
  if (scope === "user" || bundle.skills.length === 0) return bundle;
  const other = placeOf(scope === "local" ? "project" : "local", project);
  const taken = contentsOf(readLock(other.scripts)?.bundles ?? []).skills;
  const skills = bundle.skills.filter((skill) => !taken.includes(skill));
  if (scope === "project" && skills.length < bundle.skills.length) {
    throw new Error(
      `Your local install has Skills of ${bundle.name}. First run: hookpack uninstall --scope local`,
    );
  }
  const skillFolders = Object.entries(bundle.skillFolders).filter(([skill]) => skills.includes(skill));
  return { ...bundle, skills, skillFolders: Object.fromEntries(skillFolders) };
}

function refuseHarm({ scope, project, settingsFile }: Place, lock: Lock, client: string | undefined): void {
  // One event that it does not know can make such a client ignore all the hooks in the file.
  if (client && isOlder(client, OLDEST_CLIENT)) {
    throw new Error(
      `hookpack needs Claude Code ${OLDEST_CLIENT} or later, and yours is ${client}. Run: claude update`,
    );
  }
  refuseDowngrade(lock.version);
  if (scope === "local" && isTracked(project, settingsFile)) {
    const name = displayPath(project, settingsFile);
    throw new Error(
      `${name} is committed, and local entries hold your own paths. First run: git rm --cached ${name}`,
    );
  }
}

function wantsCompat({ flags }: Call, lock: Lock): boolean {
  if (flags.compat && flags["no-compat"]) throw new UsageError("Pass --compat or --no-compat, not both.");
  return !flags["no-compat"] && Boolean(flags.compat ?? lock.compat);
}

function agentsAfter({ agents = [] }: Lock, { addedAgents = [], removedAgents = [] }: Wish): Agent[] {
  return AGENT_NAMES.filter(
    (each) => [...agents, ...addedAgents].includes(each) && !removedAgents.includes(each),
  );
}

export function reconcile(
  call: Call,
  place: Place,
  decide: (installed: Bundle[]) => Wish | Promise<Wish>,
): Promise<number> {
  return exclusively(place.base, async () => {
    const installed = readInstalled(place);
    const { kept = installed.lock.bundles, restore = false, ...wish } = await decide(installed.lock.bundles);
    const fresh = (wish.fresh ?? []).map((bundle) => withoutSharedSkills(place, bundle));
    const bundles = await Promise.all(
      withFresh(kept, fresh).map((each) =>
        fresh.some(({ name }) => name === each.name)
          ? Promise.resolve(each)
          : withOwnUpToDate(each, place.project, installed.lock.version),
      ),
    );
    const client = clientVersion();
    if (bundles.length > 0) refuseHarm(place, installed.lock, client);
    const compat = wantsCompat(call, installed.lock);
    const noMod = goesWithoutMod(call, installed.lock.noMod);
    const agents = contentsOf(bundles).hooks.length > 0 ? agentsAfter(installed.lock, wish) : [];
    const target = { bundles, agents, skillFolders: skillFoldersOf(fresh), compat, noMod, restore };
    const plan = await planInstall(call, place, installed, target);
    const emptyBefore = plan.lock.blanks.folders.map((name) => join(place.base, name));
    if (!commit(call, plan.changes, [dirname(place.base), ...emptyBefore])) return 0;
    call.print(await summary(place, installed.lock, plan, client));
    // Also when nothing was installed: an earlier uninstall may have kept a sandbox whose work is now done.
    const leavesSandbox = hasSandbox(installed.lock)
      ? !hasSandbox(plan.lock)
      : place.scope !== "user" && installed.lock.bundles.length + bundles.length === 0;
    if (leavesSandbox) await closeSandboxes(call, place);
    return plan.kept.some(({ state }) => state === "outdated") ? 1 : 0;
  });
}
