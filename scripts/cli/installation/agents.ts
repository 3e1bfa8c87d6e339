/** What an install adds for Codex and Gemini CLI: their entries, and the Skills in the folder that both read. */
import { statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Agent, agentHome } from "../../../hooks/lib/clients/homes.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { ancestors, homeFolder, realPath, toPosix } from "../../../hooks/lib/system/paths.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { type Change, isEmptyFolder } from "../changes.ts";
import { rewire } from "../client/settings.ts";
import { type Blanks, changesOf } from "../json/splice.ts";
import { AGENTS, agentWirings, isAgentEntry } from "./agent-entries.ts";
import { contentsOf } from "./bundles.ts";
import { BUNDLE } from "./file-names.ts";
import { type FilePlan, planFiles } from "./file-plan.ts";
import type { Target } from "./plan.ts";
import { draftIn, type Place } from "./scopes.ts";
import { type ShippedFile, skillFile } from "./shipped-files.ts";

export const AGENT_NAMES = Object.keys(AGENTS) as Agent[];

interface AgentPlan {
  changes: Change[];
  blanks: Record<string, Blanks>;
  /** The folders that were empty before, by their paths from the scope's own. */
  emptyFolders: string[];
  skills: FilePlan;
}

export function namedAgents({ flags }: Call, { scope }: Place): Agent[] {
  if (flags.agents === undefined) return [];
  if (scope === "local")
    throw new UsageError("Codex and Gemini CLI have no local settings. Use project or user scope.");
  const names = String(flags.agents).split(/\s*,\s*/);
  const unknown = names.find((name) => !AGENT_NAMES.includes(name as Agent));
  if (unknown === undefined) return names as Agent[];
  const hint = `Cursor and Copilot CLI run Claude Code's entries.${suggestion(unknown, AGENT_NAMES)}`;
  throw new UsageError(`--agents takes codex and gemini, not "${unknown}". ${hint}`);
}

function requireHome(folder: string | undefined): string {
  if (folder) return folder;
  throw new Error("User scope needs HOME to be set for Codex and Gemini CLI.");
}

export function agentFile(agent: Agent, { scope, project }: Pick<Place, "scope" | "project">): string {
  return join(
    scope === "user" ? requireHome(agentHome(agent)) : join(project, `.${agent}`),
    AGENTS[agent].file,
  );
}

/** These clients fill in no variable of a Skill's, and Gemini CLI refuses a command with `$(...)`. */
function forAgents(skill: string, { scope }: Place): string {
  const script = `"\${CLAUDE_SKILL_DIR}/../../hookpack/${BUNDLE}"`;
  const text = skill.replaceAll("$ARGUMENTS", "(see the person's message)");
  if (scope === "user")
    return text.replaceAll(script, () => `"\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hookpack/${BUNDLE}"`);
  return text.includes(script)
    ? `${text.replaceAll(script, `.claude/hookpack/${BUNDLE}`)}\nRun these commands in the project's root folder.\n`
    : text;
}

/** From Claude Code's copies as `shipped` leaves them, so that an edit to one serves every client. */
function skillCopies({ place, bundles }: Target, shipped: FilePlan): ShippedFile[] {
  const { skills } = contentsOf(bundles);
  return Object.keys(shipped.hashes)
    .filter((name) => skills.some((skill) => name.startsWith(`skills/${skill}/`)))
    .flatMap((name) => {
      const path = join(place.base, name);
      const write = shipped.writes.find((change) => change.path === path);
      const content = write?.after ?? readBytes(path);
      if (!content) return [];
      const mode = write ? write.mode : statSync(path).mode & 0o777;
      return skillFile(name, { path, content, mode }, (text) => forAgents(text, place));
    });
}

/** Each client needs entries of its own, and the second write to a shared file would undo the first. */
function refuseSharedSettings(agent: Agent, place: Place): void {
  const file = agentFile(agent, place);
  if (realPath(file) !== realPath(place.settingsFile)) return;
  const remedy = `${AGENTS[agent].title} needs other entries, so give it a file of its own.`;
  throw new Error(`${file} and ${place.settingsFile} are one file, through a link. ${remedy}`);
}

export async function planAgents(
  call: Call,
  target: Target,
  shipped: FilePlan,
): Promise<AgentPlan | undefined> {
  const { place, before, agents, restore } = target;
  const concerned = AGENT_NAMES.filter((agent) => before.agents?.includes(agent) || agents.includes(agent));
  if (concerned.length === 0) return undefined;
  for (const agent of agents) refuseSharedSettings(agent, place);
  const blanks: AgentPlan["blanks"] = {};
  const edits = concerned.flatMap((agent) => {
    const present = draftIn(place, agentFile(agent, place), before.blanks.agents?.[agent]);
    const draft = rewire(present, agents.includes(agent) ? agentWirings(agent, place) : [], isAgentEntry);
    if (agents.includes(agent)) blanks[agent] = draft.blanks;
    return changesOf(draft);
  });
  const base = join(place.scope === "user" ? requireHome(homeFolder()) : place.project, ".agents");
  const wanted = agents.length > 0 ? skillCopies(target, shipped) : [];
  const skills = await planFiles(call, { base, wanted, recorded: before.agentFiles, restore });
  const changes = [...skills.writes, ...edits, ...skills.removals];
  const emptyFolders = changes
    .flatMap(({ path }) => ancestors(dirname(path)).filter(isEmptyFolder))
    .map((folder) => toPosix(relative(place.base, folder)));
  return { changes, blanks, emptyFolders, skills };
}
