/** What keeps an install from working in full, each with the command that mends it. */
import { join } from "node:path";
import { git } from "../../../hooks/lib/system/git.ts";
import type { SetupProblem } from "../../../hooks/lib/api/setup.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { listSome, plural } from "../../../hooks/lib/system/text.ts";
import { OLDEST_CLIENT, understands } from "../client/events.ts";
import { voidingFaults } from "../client/settings.ts";
import { isOlder } from "../client/version.ts";
import { hooksNamed } from "../installed-package.ts";
import { contentsOf } from "./bundles.ts";
import { BUNDLE } from "./file-names.ts";
import { askHooks } from "./hook-setup.ts";
import type { Plan } from "./plan.ts";
import { registrationsOf } from "./runner-entries.ts";
import type { Place } from "./scopes.ts";

function clientProblems({ lock }: Plan, client: string | undefined): SetupProblem[] {
  const { compat } = lock;
  if (client && isOlder(client, OLDEST_CLIENT)) {
    return [
      {
        problem: `Claude Code ${client} is older than ${OLDEST_CLIENT}, the oldest that is known to work.`,
        fix: "claude update",
      },
    ];
  }
  if (!compat) return [];
  const { hooks, entries } = contentsOf(lock.bundles);
  const events = (version?: string): string[] =>
    hooksNamed(hooks).flatMap((hook) => registrationsOf(hook, version).map(({ event }) => event));
  const lost = new Set(events().filter((event) => !events(compat).includes(event)));
  const dropped = entries.filter((wiring) => !understands(compat, wiring)).length;
  const missing = [
    ...[...lost].map((event) => (event === "PostToolBatch" ? `${event} (PostToolUse stands in)` : event)),
    ...(dropped > 0 ? [plural(dropped, "raw entry", "raw entries")] : []),
  ];
  if (missing.length === 0) return [];
  const problem = `The entries are for Claude Code ${compat}, which is too old for ${listSome(missing, 9)}.`;
  return [{ problem, fix: `${client === compat ? "claude update && " : ""}hookpack update --no-compat` }];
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
  const own = await askHooks("problems", contentsOf(plan.lock.bundles).hooks, place, plan.options.value);
  return [
    ...settingsProblems(place, plan),
    ...clientProblems(plan, client),
    ...gitProblems(place),
    ...own.map(({ hook, problem, fix }) => ({ problem: `${hook}: ${problem}`, fix })),
  ];
}
