/** What install, update and uninstall share: read the scope, plan, write and report. */
import { dirname, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { sandboxAround } from "../../../hooks/lib/system/sandbox-paths.ts";
import { applyOrPreview, exclusively } from "../changes.ts";
import { clientVersion, isOlder, OLDEST_CLIENT } from "../client/version.ts";
import { upToDate } from "../own/known-hooks.ts";
import { AGENT_NAMES } from "./agents.ts";
import { contentsOf, type FreshBundle, hooksIn } from "./bundles.ts";
import { isTracked } from "./git.ts";
import { installedLock } from "./installed.ts";
import { type Bundle, type Lock, readLock, refuseDowngrade } from "./lock.ts";
import { planInstall } from "./plan.ts";
import { type Place, placeOf, places } from "./scopes.ts";
import { summary } from "./summary.ts";

export interface InstallRequest {
  /** The installed bundles that stay. Default: all. */
  kept?: Bundle[];
  /** New bundles, and new readings of installed ones. */
  fresh?: FreshBundle[];
  addedAgents?: Agent[];
  removedAgents?: Agent[];
  restore?: boolean;
}

/** Project and local scope share .claude/skills. A Skill that both want belongs to the project's install. */
function withoutSharedSkills({ scope, project }: Place, bundle: FreshBundle): FreshBundle {
  if (scope === "user" || bundle.skills.length === 0) return bundle;
  const other = placeOf(scope === "local" ? "project" : "local", project);
  const taken = contentsOf(readLock(other.scripts)?.bundles ?? []).skills;
  const skills = bundle.skills.filter((skill) => !taken.includes(skill));
  const remedy = "First run: hookpack uninstall --scope local";
  if (scope === "project" && skills.length < bundle.skills.length)
    throw new Error(`Your local install has Skills of ${bundle.name}. ${remedy}`);
  const skillFolders = Object.entries(bundle.skillFolders ?? {}).filter(([skill]) => skills.includes(skill));
  return { ...bundle, skills, skillFolders: Object.fromEntries(skillFolders) };
}

function refuseUnsafeInstall(
  { scope, project, settingsFile }: Place,
  lock: Lock,
  client: string | undefined,
): void {
  const needs = `hookpack needs Claude Code ${OLDEST_CLIENT} or later, and yours is ${client}.`;
  // One event that it does not know can make such a client ignore all the hooks in the file.
  if (client && isOlder(client, OLDEST_CLIENT)) throw new Error(`${needs} Run: claude update`);
  refuseDowngrade(lock.version);
  if (scope !== "local" || !isTracked(project, settingsFile)) return;
  const name = displayPath(project, settingsFile);
  throw new Error(
    `${name} is committed, and local entries hold your own paths. First run: git rm --cached ${name}`,
  );
}

/** What `--<name>` or `--no-<name>` asks for. The lock keeps that choice until a flag changes it. */
function flagOrRecorded({ flags }: Call, name: string, recorded: boolean): boolean {
  if (flags[name] && flags[`no-${name}`]) throw new UsageError(`Pass --${name} or --no-${name}, not both.`);
  return !flags[`no-${name}`] && Boolean(flags[name] ?? recorded);
}

const hasSandbox = (lock: Lock | undefined): boolean =>
  !!lock?.bundles.some(({ hooks }) => hooks.includes("sandbox"));

/** A sandbox is as large as its project, so it goes with the last install that uses it. */
async function closeSandboxes({ print }: Call, { scope, project }: Place): Promise<void> {
  // Run in a sandbox, an uninstall is only one more change that waits.
  if (scope !== "user" && sandboxAround(project)) return;
  const { sandboxedRoots, sandboxOf } = await import("../../../hooks/lib/sandbox/store.ts");
  const { removeSandbox } = await import("../../../hooks/lib/sandbox/work.ts");
  for (const each of scope === "user" ? sandboxedRoots() : [project]) {
    const sandbox = sandboxOf(each);
    const isInUse = places(each).some(({ scripts }) => hasSandbox(readLock(scripts)));
    if (isInUse || (await removeSandbox(sandbox))) continue;
    const hint = `To see it, run in ${each}: hookpack sandbox status`;
    print(`Work still waits in ${sandbox.tree}, so it was kept. ${hint}`);
  }
}

export function reconcile(
  call: Call,
  place: Place,
  decide: (installed: Bundle[]) => InstallRequest | Promise<InstallRequest>,
): Promise<number> {
  return exclusively(place.base, async () => {
    const before = installedLock(place);
    const request = await decide(before.bundles);
    const { kept = before.bundles, addedAgents = [], removedAgents, restore } = request;
    const fresh = (request.fresh ?? []).map((bundle) => withoutSharedSkills(place, bundle));
    const bundles = await upToDate(kept, fresh, place, call, before);
    const client = clientVersion();
    if (bundles.length > 0) refuseUnsafeInstall(place, before, client);
    const compat = flagOrRecorded(call, "compat", before.compat ?? false);
    const noMod = !flagOrRecorded(call, "mod", !before.noMod);
    const wanted = hooksIn(bundles).length > 0 ? [...(before.agents ?? []), ...addedAgents] : [];
    const agents = AGENT_NAMES.filter((agent) => wanted.includes(agent) && !removedAgents?.includes(agent));
    const plan = await planInstall(call, { place, before, bundles, agents, compat, noMod, restore });
    const emptyBefore = plan.lock.blanks.folders.map((name) => join(place.base, name));
    if (!applyOrPreview(call, plan.changes, [dirname(place.base), ...emptyBefore])) return 0;
    call.print(await summary(place, before, plan, client));
    // Also when nothing was installed: an earlier uninstall may have kept a sandbox whose work is now done.
    const leavesSandbox = hasSandbox(before)
      ? !hasSandbox(plan.lock)
      : place.scope !== "user" && before.bundles.length + bundles.length === 0;
    if (leavesSandbox) await closeSandboxes(call, place);
    return plan.isOutdated ? 1 : 0;
  });
}
