/** What keeps an install from working in full, each with the command that mends it. */
import { join } from "node:path";
import { git } from "../../../hooks/lib/system/git.ts";
import type { SetupProblem } from "../../../hooks/lib/api/setup.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { listSome } from "../../../hooks/lib/system/text.ts";
import { tooNewFor } from "../client/events.ts";
import { findWirings, voidingFaults } from "../client/settings.ts";
import { hooksIn } from "./bundles.ts";
import { BUNDLE } from "./file-names.ts";
import { askHooks } from "./hook-setup.ts";
import type { Plan } from "./plan.ts";
import type { Place } from "./scopes.ts";

function clientProblems({ settings }: Plan, client: string | undefined): SetupProblem[] {
  const tooNew = new Set(
    findWirings(settings.value).flatMap((each) => (client && tooNewFor(client, each)) || []),
  );
  if (tooNew.size === 0) return [];
  return [
    { problem: `Claude Code ${client} is too old for ${listSome([...tooNew])}.`, fix: "claude update" },
  ];
}

function settingsProblems({ project, settingsFile }: Place, { settings }: Plan): SetupProblem[] {
  const name = displayPath(project, settingsFile);
  const voided = voidingFaults(settings).map(({ line, fault }) => ({
    problem: `The client will ignore all of ${name} until line ${line} is mended: ${fault}`,
    fix: "hookpack doctor",
  }));
  const switchedOff = { problem: `No hook runs while ${name} sets disableAllHooks. Remove that line.` };
  return settings.value.disableAllHooks === true ? [...voided, switchedOff] : voided;
}

/** Entries that are committed without their scripts would stop every teammate's tool calls. */
function gitProblems({ scope, project, scripts, settingsFile }: Place): SetupProblem[] {
  if (scope !== "project") return [];
  const [runner, settings] = [join(scripts, BUNDLE), settingsFile].map((path) => displayPath(project, path));
  const ignored = git(project, ["check-ignore", runner!, settings!])?.split("\n") ?? [];
  if (!ignored.includes(runner!) || ignored.includes(settings!)) return [];
  const problem = `Git ignores the scripts but not ${settings}, so the entries would fail for teammates.`;
  return [{ problem, fix: "git add --force .claude/hookpack .claude/hookpack.json" }];
}

export async function findProblems(
  place: Place,
  plan: Plan,
  client: string | undefined,
): Promise<SetupProblem[]> {
  const own = await askHooks("problems", hooksIn(plan.lock.bundles), place, plan.options.value);
  return [
    ...settingsProblems(place, plan),
    ...clientProblems(plan, client),
    ...gitProblems(place),
    ...own.map(({ hook, problem, fix }) => ({ problem: `${hook}: ${problem}`, fix })),
  ];
}
