/** Plays a day as the client would: it does each call, and starts the hooks that the settings list. */
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fs, sleep } from "zx";
import type { BenchProject } from "../project.ts";
import type { Call, Step, Turn } from "./steps.ts";

type Settings = { hooks: Record<string, { matcher?: string; hooks: { command: string }[] }[]> };

interface Answer {
  reason?: string;
  hookSpecificOutput?: { additionalContext?: string; permissionDecisionReason?: string };
}

export interface Bill {
  ms: number;
  processes: number;
  /** For each step and each start of a session, all that the hooks told the model. */
  messages: { step?: Step; said: string }[];
}

interface Client extends BenchProject {
  root: string;
  settings: Settings;
  bill: Bill;
  /** The fields that every payload has. */
  common: object;
}

/** Stands for the person typing and the model reading, during which tools warm up. */
const PAUSE_MS = 3000;

export function shell({ cwd, env }: BenchProject, command: string): boolean {
  return spawnSync("bash", ["-c", command], { cwd, env, stdio: "ignore" }).status === 0;
}

async function ask({ cwd, env }: Client, command: string, payload: object): Promise<string> {
  const hook = spawn(command, { cwd, env, shell: true });
  hook.stdin.end(JSON.stringify(payload));
  const [stdout, stderr] = await Promise.all([text(hook.stdout), text(hook.stderr), once(hook, "close")]);
  if (hook.exitCode === 2) return stderr;
  if (hook.exitCode !== 0) throw new Error(`${command} failed: ${stderr}`);
  const { reason, hookSpecificOutput: specific } = JSON.parse(stdout || "{}") as Answer;
  return reason ?? specific?.permissionDecisionReason ?? specific?.additionalContext ?? "";
}

/** An event's entries run side by side, so it costs as much as the slowest. */
async function fire(client: Client, event: string, fields: Record<string, unknown> = {}): Promise<string> {
  const entries = (client.settings.hooks[event] ?? [])
    .filter(({ matcher }) => !matcher || matcher.split("|").includes(fields.tool_name as string))
    .flatMap(({ hooks }) => hooks);
  const payload = { ...client.common, cwd: client.cwd, hook_event_name: event, ...fields };
  const started = performance.now();
  const answers = await Promise.all(entries.map(({ command }) => ask(client, command, payload)));
  client.bill.ms += performance.now() - started;
  client.bill.processes += entries.length;
  return answers.join("");
}

/** Returns whether the call succeeded. */
function perform(client: Client, { tool, input }: Call): boolean {
  const { command, file_path, content, old_string, new_string, name } = input as Record<string, string>;
  if (tool === "Bash") return shell(client, command!);
  if (tool === "Write") fs.outputFileSync(file_path!, content!);
  if (tool === "Edit") {
    const before = fs.readFileSync(file_path!, "utf8");
    if (!before.includes(old_string!)) return false;
    fs.writeFileSync(file_path!, before.replaceAll(old_string!, new_string!));
  }
  if (tool === "EnterWorktree") {
    shell(client, `git worktree add -b worktree-${name} .claude/worktrees/${name}`);
    client.cwd = join(client.root, ".claude/worktrees", name!);
  }
  if (tool === "ExitWorktree") client.cwd = client.root;
  return true;
}

async function playCalls(client: Client, { calls, outcome, subagent }: Step): Promise<string> {
  let said = "";
  const batch: object[] = [];
  for (const call of calls) {
    const fields = { tool_name: call.tool, tool_input: call.input, tool_use_id: randomUUID() };
    said += await fire(client, "PreToolUse", fields);
    if (subagent) await playSubagent(client, subagent);
    const succeeded = outcome !== "refused" && perform(client, call);
    if (succeeded) said += await fire(client, "PostToolUse", { ...fields, tool_response: {} });
    else if (outcome !== "refused" && call.tool === "Bash")
      said += await fire(client, "PostToolUseFailure", { ...fields, error: "Exit code 1" });
    batch.push({ ...fields, tool_response: succeeded ? "" : "<tool_use_error>Failed</tool_use_error>" });
  }
  return said + (await fire(client, "PostToolBatch", { tool_calls: batch }));
}

async function playSteps(client: Client, steps: Step[], stop: "Stop" | "SubagentStop"): Promise<void> {
  let stop_hook_active = false;
  for (const step of [...steps, { calls: [] }]) {
    const stops = step.calls.length === 0;
    const said = await (stops ? fire(client, stop, { stop_hook_active }) : playCalls(client, step));
    stop_hook_active ||= stops;
    client.bill.messages.push({ step, said });
    if (step.calls.some(({ tool }) => tool === "EnterWorktree")) await sleep(PAUSE_MS);
  }
}

async function playSubagent(client: Client, steps: Step[]): Promise<void> {
  const common = { ...client.common, agent_id: randomUUID(), agent_type: "general-purpose" };
  await fire({ ...client, common }, "SubagentStart");
  await playSteps({ ...client, common }, steps, "SubagentStop");
}

export async function replay(project: BenchProject, day: Turn[]): Promise<Bill> {
  const settings = fs.readJsonSync(join(project.cwd, ".claude/settings.json")) as Settings;
  const bill: Bill = { ms: 0, processes: 0, messages: [] };
  const client: Client = { ...project, root: project.cwd, settings, bill, common: {} };
  let session_id = "";
  for (const { prompt, person, start, folder = ".", steps } of day) {
    if (person) shell(project, person);
    if (start && session_id) await fire(client, start === "compact" ? "PreCompact" : "SessionEnd");
    if (start === "startup") session_id = randomUUID();
    client.cwd = join(client.root, folder);
    client.common = { session_id, prompt_id: randomUUID(), permission_mode: "acceptEdits" };
    if (start) bill.messages.push({ said: await fire(client, "SessionStart", { source: start }) });
    if (start) await sleep(PAUSE_MS);
    await fire(client, "UserPromptSubmit", { prompt });
    await playSteps(client, steps, "Stop");
  }
  await fire(client, "SessionEnd");
  return bill;
}
