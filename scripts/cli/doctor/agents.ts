/** Whether Codex and Gemini CLI will run the entries that an install has for them. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { textHash } from "../../../hooks/lib/system/hash.ts";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { endTree, OWN_TREE } from "../../../hooks/lib/system/processes.ts";
import { listSome } from "../../../hooks/lib/system/text.ts";
import { findWirings, sameWiring } from "../client/settings.ts";
import { AGENTS, agentWirings } from "../installation/agent-entries.ts";
import { agentFile } from "../installation/agents.ts";
import { AGENT_LAUNCHER } from "../installation/file-names.ts";
import { type Lock, readLock } from "../installation/lock.ts";
import { type Place, places } from "../installation/scopes.ts";
import { FileFault, lineOf, orFault, readJson, valueAt } from "../json/document.ts";
import type { Finding } from "./finding.ts";

interface CodexList {
  hooks: { eventName: string; command: string; enabled: boolean; trustStatus: string }[];
  warnings: string[];
}

const CODEX_MS = 10_000;

/** Only Codex knows how it hashes an entry, so it is asked. Undefined if it does not answer. */
export async function askCodex(program: string, cwd: string, env = process.env): Promise<CodexList | void> {
  const server = spawn(program, ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"], ...OWN_TREE });
  const timer = setTimeout(() => endTree(server.pid), CODEX_MS);
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "hookpack", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  for (const stream of [server, server.stdin]) stream.on("error", () => {});
  server.stdin.write(requests.map((each) => `${JSON.stringify(each)}\n`).join(""));
  server.on("close", () => clearTimeout(timer));
  for await (const line of createInterface(server.stdout)) {
    const reply = ignoringErrors(() => JSON.parse(line) as { id?: number; result?: { data?: CodexList[] } });
    if (reply?.id !== 2) continue;
    server.stdin.end();
    return reply.result?.data?.[0];
  }
  return undefined;
}

type Problem = Pick<Finding, "problem" | "fix"> & Partial<Finding>;

async function codexProblem(place: Place, file: string): Promise<Problem | undefined> {
  const program = findProgram("codex");
  // Without Codex on this machine, the entries are for a teammate and cannot be checked.
  if (!program) return undefined;
  const list = await askCodex(program, place.project);
  const fix = "Start codex here, trust the folder, and review the entries with /hooks.";
  if (!list) {
    const problem = "Codex did not say which entries it trusts.";
    return { problem, consequence: "It skips any that it does not.", fix, severity: "note" };
  }
  const commands = agentWirings("codex", place).map(({ entry }) => entry.type === "command" && entry.command);
  const ours = list.hooks.filter(({ command }) => commands.includes(command));
  if (ours.length === 0) {
    const cause = list.warnings.find((warning) => warning.includes(file));
    const problem = "Codex does not load this file.";
    return cause ? { problem: `${problem} ${cause}`, fix: "Correct it." } : { problem, fix };
  }
  const skipped = ours.filter(({ enabled, trustStatus }) => !enabled || trustStatus !== "trusted");
  const events = listSome(skipped.map(({ eventName }) => eventName));
  const problem = `Codex does not trust the entries for ${events}, or has them switched off.`;
  return skipped.length > 0 ? { problem, fix } : undefined;
}

/**
 * Gemini's project and user settings can both switch the entries off. The project's `enabled` wins, and the
 * lists add up.
 */
function geminiProblem(project: string): Problem | undefined {
  const enabled = ["hooksConfig", "enabled"];
  const disabled = ["hooksConfig", "disabled"];
  const files = (["project", "user"] as const).flatMap(
    (scope) => ignoringErrors(() => readJson(agentFile("gemini", { scope, project }))) ?? [],
  );
  const problemAt = (settings: (typeof files)[number], path: string[], problem: string): Problem => ({
    problem,
    fix: "Remove that.",
    file: settings.file,
    line: lineOf(settings, path),
  });
  const lists = files.find((each) => [valueAt(each, disabled)].flat().includes("hookpack"));
  if (lists) return problemAt(lists, disabled, "hooksConfig.disabled names hookpack.");
  const decides = files.find((each) => valueAt(each, enabled) !== undefined);
  if (!decides || valueAt(decides, enabled) === true) return undefined;
  return problemAt(decides, enabled, "hooksConfig.enabled is false.");
}

async function problemOf(agent: Agent, place: Place, lock: Lock): Promise<Problem | undefined> {
  const fix = "Run: hookpack update";
  const settings = orFault(() => readJson(agentFile(agent, place)));
  if (settings instanceof FileFault)
    return { problem: settings.fault, line: settings.line, fix: "Correct it." };
  const present = findWirings(settings.value);
  const lost = agentWirings(agent, place).filter((one) => !present.some((other) => sameWiring(one, other)));
  const events = listSome(lost.map(({ event }) => event));
  if (events) return { problem: `The entries for ${events} are missing or changed.`, fix };
  const launcher = join(place.scripts, AGENT_LAUNCHER);
  if (textHash(readBytes(launcher) ?? Buffer.alloc(0)) !== lock.files[`hookpack/${AGENT_LAUNCHER}`])
    return { problem: `${displayPath(place.project, launcher)} is missing or changed.`, fix };
  return agent === "codex" ? codexProblem(place, settings.file) : geminiProblem(place.project);
}

export async function agentFindings(project: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const place of places(project)) {
    // Other checks report a lock that cannot be read.
    const lock = ignoringErrors(() => readLock(place.scripts));
    for (const agent of lock?.agents ?? []) {
      const problem = await problemOf(agent, place, lock!);
      const consequence = `The hooks do not run as they should under ${AGENTS[agent].title}.`;
      if (problem) findings.push({ file: agentFile(agent, place), line: 1, consequence, ...problem });
    }
  }
  return findings;
}
