/** What the person reads after an install, an update or an uninstall. */
import { isAbsolute } from "node:path";
import { styleText } from "node:util";
import type { SetupProblem } from "../../../hooks/lib/api/setup.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { readLayers } from "../../../hooks/lib/runtime/options.ts";
import { columns, wrap } from "../../../hooks/lib/system/terminal.ts";
import { plural } from "../../../hooks/lib/system/text.ts";
import { AGENTS } from "./agent-entries.ts";
import { agentFile } from "./agents.ts";
import { contentsOf, hooksIn } from "./bundles.ts";
import { keptNotes } from "./file-plan.ts";
import { findProblems } from "./setup-problems.ts";
import type { Lock } from "./lock.ts";
import type { Plan } from "./plan.ts";
import { hasInstall, type Place, places } from "./scopes.ts";
import { switchedOffBy } from "./switches.ts";

const REACH = {
  project:
    "Commit .claude/ to share this. Start Claude Code in the project's root: it loads no project settings from a subfolder. Adding --scope local covers subfolders for you.",
  local: "This is for you alone, subfolders included, and git does not show it.",
  user: "This applies in all of your projects.",
};

function headline({ scope, project, settingsFile }: Place, before: Lock, { lock, changes }: Plan): string {
  const only = (one: Lock, other: Lock): string =>
    one.bundles
      .flatMap(({ name }) => (other.bundles.some((each) => each.name === name) ? [] : name))
      .join(", ");
  const where = `${scope} scope (${displayPath(project, settingsFile)})`;
  if (only(lock, before)) return `Installed ${only(lock, before)} in ${where}.`;
  if (only(before, lock)) return `Removed ${only(before, lock)} from ${where}.`;
  if (changes.length > 0) return `Updated ${where}.`;
  return lock.bundles.length > 0
    ? `Nothing to change in ${where}.`
    : `Nothing is installed in ${scope} scope.`;
}

function activeRows({ project, scope }: Place, { bundles, added }: Lock): [string, string][] {
  const { skills } = contentsOf(bundles);
  const layers = readLayers(project);
  const rows = hooksIn(bundles).map(({ name, summary: text, file }): [string, string] => [
    name,
    switchedOffBy(name, layers, scope === "user")
      ? `Switched off. To switch it on: hookpack enable ${name}`
      : `${text}${isAbsolute(file) ? ` (${displayPath(project, file)})` : ""}`.trimStart(),
  ]);
  const raw = added.entries.map(({ event, entry }) => `${entry.type} on ${event}`);
  if (raw.length > 0) rows.push([plural(raw.length, "raw entry", "raw entries"), raw.join(", ")]);
  if (skills.length > 0) rows.push([plural(skills.length, "Skill"), skills.join(", ")]);
  return rows;
}

const FIRST_STEP = {
  codex: "Codex skips these entries until each person has reviewed them: start codex, and type /hooks.",
  gemini: "Gemini CLI runs a project's entries only when it is started in the root of a trusted folder.",
};

function agentNotes(place: Place, { lock, changes }: Plan): string[] {
  return (lock.agents ?? []).map((agent) => {
    const file = agentFile(agent, place);
    const where = `Also for ${AGENTS[agent].title} (${displayPath(place.project, file)}).`;
    const isNews =
      changes.some(({ path }) => path === file) && (agent === "codex" || place.scope === "project");
    const commit = place.scope === "project" ? " Commit that file too." : "";
    return wrap(isNews ? `${where}${commit} ${FIRST_STEP[agent]}` : where);
  });
}

function describeProblem({ problem, fix }: SetupProblem): string {
  return `  ${wrap(problem, 2)}${fix ? `\n    ${styleText("cyan", fix)}` : ""}`;
}

function otherInstalls({ project, scope: emptied }: Place): string[] {
  return places(project)
    .filter((place) => place.scope !== emptied && hasInstall(place))
    .map(({ scope }) => `Still installed in ${scope} scope: hookpack uninstall --scope ${scope}`);
}

export async function summary(place: Place, before: Lock, plan: Plan, client?: string): Promise<string> {
  const opening = [wrap(headline(place, before, plan)), ...keptNotes(plan.kept, place.project)];
  if (plan.lock.bundles.length === 0) return [...opening, ...otherInstalls(place)].join("\n");
  const problems = await findProblems(place, plan, client);
  const isNew = plan.lock.bundles.length > before.bundles.length;
  return [
    opening.join("\n"),
    `${styleText("green", "Active")}\n${columns(activeRows(place, plan.lock))}`,
    ...(problems.length > 0
      ? [`${styleText("yellow", "Missing")}\n${problems.map(describeProblem).join("\n")}`]
      : []),
    ...agentNotes(place, plan),
    ...(isNew ? [wrap(REACH[place.scope])] : []),
  ].join("\n\n");
}
