/** What the person reads after an install, an update or an uninstall. */
import { join } from "node:path";
import { styleText } from "node:util";
import type { SetupProblem } from "../../../hooks/lib/api/hook.ts";
import { readLayers } from "../../../hooks/lib/runtime/options.ts";
import { git } from "../../../hooks/lib/system/git.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { columns, listSome, plural, wrap } from "../../../hooks/lib/system/text.ts";
import { isOwn } from "../../catalog.ts";
import { findWirings, voidingFaults } from "../client/settings.ts";
import { tooNewFor } from "../client/version.ts";
import { AGENTS } from "./agent-entries.ts";
import { agentFile } from "./agents.ts";
import { contentsOf, hooksIn } from "./bundles.ts";
import { BUNDLE } from "./file-names.ts";
import { askHooks } from "./hook-setup.ts";
import type { Lock } from "./lock.ts";
import type { Plan } from "./plan.ts";
import { hasInstall, type Place, places } from "./scopes.ts";
import { switchedOffBy } from "./switches.ts";

// On Windows the client does not look above its working folder for local settings either.
const isWindows = process.platform === "win32";
const REACH = {
  project: `Commit .claude/ to share this. Start Claude Code in the project's root: it loads no project settings from a subfolder. Adding --scope ${isWindows ? "user" : "local"} covers subfolders for you.`,
  local: `This is for you alone, ${isWindows ? "in the project's root only" : "subfolders included"}, and git does not show it.`,
  user: "This applies in all of your projects.",
};

function headline({ scope, project, settingsFile }: Place, before: Lock, { lock, changes }: Plan): string {
  const [had, has] = [before.bundles.map(({ name }) => name), lock.bundles.map(({ name }) => name)];
  const added = has.filter((name) => !had.includes(name)).join(", ");
  const removed = had.filter((name) => !has.includes(name)).join(", ");
  const where = `${scope} scope (${displayPath(project, settingsFile)})`;
  if (added) return `Installed ${added} in ${where}.`;
  if (removed) return `Removed ${removed} from ${where}.`;
  if (changes.length > 0) return `Updated ${where}.`;
  return has.length > 0 ? `Nothing to change in ${where}.` : `Nothing is installed in ${scope} scope.`;
}

function activeRows({ project, scope }: Place, { bundles, added }: Lock): [string, string][] {
  const { skills } = contentsOf(bundles);
  const layers = readLayers(project);
  const rows = hooksIn(bundles).map((hook): [string, string] => [
    hook.name,
    switchedOffBy(hook.name, layers, [scope])
      ? `Switched off. To switch it on: hookpack enable ${hook.name}`
      : `${hook.summary}${isOwn(hook) ? ` (${displayPath(project, hook.file)})` : ""}`.trimStart(),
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

/** What keeps an install from working in full, each with the command that mends it. */
async function* problemsOf(place: Place, plan: Plan, client?: string): AsyncGenerator<SetupProblem> {
  const { settings, lock, options } = plan;
  const file = displayPath(place.project, settings.file);
  const bundle = displayPath(place.project, join(place.scripts, BUNDLE));
  for (const { line, fault } of voidingFaults(settings)) {
    const problem = `The client will ignore all of ${file} until line ${line} is mended: ${fault}`;
    yield { problem, fix: "hookpack doctor" };
  }
  if (settings.value.disableAllHooks === true)
    yield { problem: `No hook runs while ${file} sets disableAllHooks. Remove that line.` };
  const tooNew = findWirings(settings.value).flatMap((each) => (client && tooNewFor(client, each)) || []);
  const lacking = listSome([...new Set(tooNew)]);
  if (lacking) yield { problem: `Claude Code ${client} is too old for ${lacking}.`, fix: "claude update" };
  // Entries that are committed without their scripts would stop every teammate's tool calls.
  if (place.scope === "project" && git(place.project, ["check-ignore", bundle, file]) === `${bundle}\n`) {
    const problem = `Git ignores the scripts but not ${file}, so the entries would fail for teammates.`;
    yield { problem, fix: "git add --force .claude/hookpack .claude/hookpack.json" };
  }
  const ofHooks = await askHooks("problems", hooksIn(lock.bundles), place, options.value);
  for (const { hook, problem, fix } of ofHooks) yield { problem: `${hook}: ${problem}`, fix };
}

function otherInstalls({ project, scope: emptied }: Place): string[] {
  return places(project)
    .filter((place) => place.scope !== emptied && hasInstall(place))
    .map(({ scope }) => `Still installed in ${scope} scope: hookpack uninstall --scope ${scope}`);
}

export async function summary(place: Place, before: Lock, plan: Plan, client?: string): Promise<string> {
  const opening = [wrap(headline(place, before, plan)), ...plan.notes];
  if (plan.lock.bundles.length === 0) return [...opening, ...otherInstalls(place)].join("\n");
  let missing = "";
  for await (const { problem, fix } of problemsOf(place, plan, client))
    missing += `\n  ${wrap(problem, 2)}${fix ? `\n    ${styleText("cyan", fix)}` : ""}`;
  const isNew = plan.lock.bundles.length > before.bundles.length;
  return [
    opening.join("\n"),
    `${styleText("green", "Active")}\n${columns(activeRows(place, plan.lock))}`,
    ...(missing ? [styleText("yellow", "Missing") + missing] : []),
    ...agentNotes(place, plan),
    ...(isNew ? [wrap(REACH[place.scope])] : []),
  ].join("\n\n");
}
