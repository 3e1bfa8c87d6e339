/** Runs one entry as the client would, on a made-up event. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { gitBash } from "../../../hooks/lib/system/git-bash.ts";
import { realPath } from "../../../hooks/lib/system/paths.ts";
import { endFamily, OWN_TREE } from "../../../hooks/lib/system/processes.ts";
import { after, batch, before, stop } from "../../../hooks/lib/testing/payloads.ts";
import { type RawAnswer, readAnswer, type Reading } from "./answers.ts";
import type { CommandEntry, Entry, RunnableEntry } from "./entries.ts";
import { MATCHED_FIELDS, TOOL_EVENTS } from "./names.ts";
import type { Source } from "./sources.ts";

type HttpEntry = Extract<Entry, { type: "http" }>;
type Env = NodeJS.ProcessEnv;

const DEFAULT_TIMEOUT_S = 600;
const PIPE_GRACE_MS = 500;

const secondsFor = ({ timeout = Infinity }: Entry): number => Math.min(timeout, DEFAULT_TIMEOUT_S);

interface Sample {
  event: string;
  cwd: string;
  tool?: string;
  input: Record<string, unknown>;
  prompt?: string;
  /** The value that matchers see, on an event that is not about a tool. */
  source?: string;
  mode?: string;
}

export type Payload = Record<string, unknown> & { hook_event_name: string; cwd: string };

function ownFields({ event, tool = "Bash", input, prompt = "Hello", source }: Sample): object {
  const call = { tool, input };
  if (event === "PostToolBatch") return batch(call);
  if (event === "PostToolUse") return after(call);
  if (event === "PostToolUseFailure") return before(call, { error: "Exit code 1" });
  if (TOOL_EVENTS.includes(event)) return before(call);
  if (event === "UserPromptSubmit") return { prompt };
  const matched = MATCHED_FIELDS[event];
  return {
    ...(matched && { [matched.field]: source ?? matched.values[0] ?? "sample" }),
    ...(event.endsWith("Stop") && stop()),
    ...(event === "Notification" && { message: "Claude needs your permission" }),
  };
}

/** A payload in the client's shape, for an event that did not happen. */
export function samplePayload(sample: Sample): Payload {
  return {
    session_id: randomUUID(),
    transcript_path: "",
    cwd: sample.cwd,
    permission_mode: sample.mode ?? "default",
    ...ownFields(sample),
    hook_event_name: sample.event,
  };
}

/** The variables that the client adds, and also expands in an entry with `args`. */
export function pathVariables(project: string, { pluginRoot }: Source): Record<string, string> {
  return { CLAUDE_PROJECT_DIR: project, ...(pluginRoot && { CLAUDE_PLUGIN_ROOT: pluginRoot }) };
}

export function execWords({ command, args = [] }: CommandEntry, variables: Env): string[] {
  const known = /\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)\}/g;
  return [command, ...args].map((word) =>
    word.replace(known, (text, name: string) => variables[name] ?? text),
  );
}

/** Whether the shell that runs an entry is dash. */
export function isDash(): boolean {
  return realPath("/bin/sh").endsWith("dash");
}

function argvOf(entry: CommandEntry, env: Env): string[] {
  if (entry.args) return execWords(entry, env);
  if (entry.shell === "powershell") return ["pwsh", "-NoProfile", "-Command", entry.command];
  return [process.platform === "win32" ? gitBash() : "/bin/sh", "-c", entry.command];
}

function runCommand(entry: CommandEntry, payload: Payload, env: Env): Promise<RawAnswer> {
  const [program, ...args] = argvOf(entry, env);
  const child = spawn(program!, args, { ...OWN_TREE, cwd: payload.cwd, env });
  const answer = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (answer.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (answer.stderr += text));
  // A hook need not read its input.
  child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  const seconds = secondsFor(entry);
  const timer = setTimeout(() => {
    answer.stderr = `no answer within ${seconds} s`;
    void endFamily(child.pid);
  }, seconds * 1000);
  // Like the client, do not wait for a background job that holds the hook's pipes.
  const letGo = (): void => [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  child.once("exit", () => setTimeout(letGo, PIPE_GRACE_MS).unref());
  return new Promise<RawAnswer>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ ...answer, code }));
  }).finally(() => clearTimeout(timer));
}

async function post(entry: HttpEntry, payload: Payload, env: Env): Promise<RawAnswer> {
  const allowed = (name: string): string => (entry.allowedEnvVars?.includes(name) && env[name]) || "";
  const expand = (value: string): string =>
    value.replace(/\$\{?([A-Z_]\w*)\}?/g, (_, name: string) => allowed(name));
  const headers = Object.entries(entry.headers ?? {}).map(([name, value]) => [name, expand(value)]);
  const response = await fetch(entry.url, {
    method: "POST",
    headers: [["content-type", "application/json"], ...headers],
    body: JSON.stringify(payload),
    signal: AbortSignal.timeout(Math.ceil(secondsFor(entry) * 1000)),
  });
  const body = await response.text();
  return response.ok
    ? { code: 0, stdout: body, stderr: "" }
    : { code: 1, stdout: "", stderr: `HTTP ${response.status}` };
}

/** What the client would make of the entry's answer, and how long that took. */
export async function runEntry(
  entry: RunnableEntry,
  payload: Payload,
  env: Env,
): Promise<{ answer: Reading; ms: number; stderr: string }> {
  const started = performance.now();
  const running = entry.type === "http" ? post(entry, payload, env) : runCommand(entry, payload, env);
  const raw = await running.catch((error: unknown) => ({ code: null, stdout: "", stderr: messageOf(error) }));
  return {
    ms: Math.round(performance.now() - started),
    answer: readAnswer(payload.hook_event_name, entry, raw),
    // With any other code, the answer holds it.
    stderr: raw.code === 0 ? raw.stderr.trim() : "",
  };
}
