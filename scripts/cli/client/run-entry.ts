/** Runs one entry as the client would. */
import { spawn } from "node:child_process";
import { realPath } from "../../../hooks/lib/system/paths.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { gitBash } from "../../../hooks/lib/system/git-bash.ts";
import { endTree, OWN_TREE } from "../../../hooks/lib/system/process-tree.ts";
import type { Entry } from "./entries.ts";
import type { Payload } from "./sample-payload.ts";
import type { Source } from "./sources.ts";

export type RunnableEntry = Extract<Entry, { type: "command" | "http" }>;
type CommandEntry = Extract<Entry, { type: "command" }>;

export interface RawAnswer {
  /** Null when it did not start or did not finish. */
  code: number | null;
  stdout: string;
  stderr: string;
}

const DEFAULT_TIMEOUT_S = 600;
const PIPE_GRACE_MS = 500;

/** The variables that the client adds, and also expands in an entry with `args`. */
export function pathVariables(project: string, { pluginRoot }: Source): Record<string, string> {
  return { CLAUDE_PROJECT_DIR: project, ...(pluginRoot && { CLAUDE_PLUGIN_ROOT: pluginRoot }) };
}

export function execWords({ command, args = [] }: CommandEntry, variables: NodeJS.ProcessEnv): string[] {
  const known = /\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)\}/g;
  return [command, ...args].map((word) =>
    word.replace(known, (text, name: string) => variables[name] ?? text),
  );
}

/** Whether the shell that runs an entry is dash. */
export function isDash(): boolean {
  return realPath("/bin/sh").endsWith("dash");
}

function argvOf(entry: CommandEntry, env: NodeJS.ProcessEnv): string[] {
  if (entry.args) return execWords(entry, env);
  if (entry.shell === "powershell") return ["pwsh", "-NoProfile", "-Command", entry.command];
  return [process.platform === "win32" ? gitBash() : "/bin/sh", "-c", entry.command];
}

function runCommand(
  entry: CommandEntry,
  payload: Payload,
  env: NodeJS.ProcessEnv,
  limitMs: number,
): Promise<RawAnswer> {
  const [program, ...args] = argvOf(entry, env);
  const child = spawn(program!, args, { ...OWN_TREE, cwd: String(payload.cwd), env });
  const answer = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (answer.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (answer.stderr += text));
  // A hook need not read its input.
  child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  const timer = setTimeout(() => {
    answer.stderr = `no answer within ${limitMs / 1000} s`;
    endTree(child.pid);
  }, limitMs);
  // Like the client, do not wait for a background job that holds the hook's pipes.
  const letGo = (): void => [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  child.once("exit", () => setTimeout(letGo, PIPE_GRACE_MS).unref());
  return new Promise<RawAnswer>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ ...answer, code }));
  }).finally(() => clearTimeout(timer));
}

async function post(
  entry: Extract<Entry, { type: "http" }>,
  payload: Payload,
  env: NodeJS.ProcessEnv,
  limitMs: number,
): Promise<RawAnswer> {
  const allowed = (name: string): string => (entry.allowedEnvVars?.includes(name) && env[name]) || "";
  const expand = (value: string): string =>
    value.replace(/\$\{?([A-Z_]\w*)\}?/g, (_, name: string) => allowed(name));
  const headers = Object.entries(entry.headers ?? {}).map(([name, value]) => [name, expand(value)]);
  const response = await fetch(entry.url, {
    method: "POST",
    headers: [["content-type", "application/json"], ...headers],
    body: JSON.stringify(payload),
    signal: AbortSignal.timeout(limitMs),
  });
  const body = await response.text();
  return response.ok
    ? { code: 0, stdout: body, stderr: "" }
    : { code: 1, stdout: "", stderr: `HTTP ${response.status}` };
}

export async function runEntry(
  entry: RunnableEntry,
  payload: Payload,
  env: NodeJS.ProcessEnv,
): Promise<RawAnswer & { ms: number }> {
  const started = performance.now();
  const limitMs = Math.min(entry.timeout ?? DEFAULT_TIMEOUT_S, DEFAULT_TIMEOUT_S) * 1000;
  const running =
    entry.type === "http" ? post(entry, payload, env, limitMs) : runCommand(entry, payload, env, limitMs);
  const answer = await running.catch((error: unknown) => ({
    code: null,
    stdout: "",
    stderr: messageOf(error),
  }));
  return { ...answer, ms: Math.round(performance.now() - started) };
}
