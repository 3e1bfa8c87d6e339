/** `update`'s part for the hooks that are attached to Skills and agents. */
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { findWirings } from "../client/settings.ts";
import { skillsAndAgents } from "../client/sources.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { chosenScope, places } from "../installation/scopes.ts";
import { hostAt } from "./hosts.ts";
import { reattach } from "./reattach.ts";

/** Returns how many files have hooks attached. */
export async function refreshAttachments(call: Call): Promise<number> {
  const chosen = chosenScope(call);
  const files = places(call.project)
    .filter(({ scope }) => scope !== "local" && scope === (chosen ?? scope))
    .flatMap(({ base }) => skillsAndAgents(base))
    .filter(({ document }) => findWirings(document.value).some(({ entry }) => runnerCall(entry)))
    .map(({ document }) => document.file);
  for (const host of files.map(hostAt)) {
    if (await reattach(call, host, (present) => present))
      call.print(`The hooks attached to ${displayPath(call.project, host.file)} are up to date.`);
  }
  return files.length;
}
