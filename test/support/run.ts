/** Runs the built scripts as the client and the person do: as processes. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { repository } from "./workspace.ts";

export const standalone = (hook) => join(repository, "dist/standalone", `${hook}.cjs`);
export const runner = join(repository, "dist/pack/loader");

export function runProgram(program, args, { cwd, env, input = "" }: any) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(program, args, { cwd, env });
    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    // A program may exit before it has read everything.
    child.stdin.on("error", () => {}).end(input);
    child.on("error", reject).on("close", (code) => resolve({ code, stdout, stderr }));
  });
}

export function node(space, args, { env = {}, cwd = space.project, input = "" }: any = {}) {
  return runProgram(process.execPath, args, { cwd, input, env: { ...space.env, ...env } });
}

export function hookpack(space, args, options = {}) {
  return node(space, [join(repository, "dist/hookpack.cjs"), ...args], options);
}

export function withCommonFields(space, payload) {
  return { session_id: "session-1", cwd: space.project, permission_mode: "default", ...payload };
}

/** Sends one event, or raw text, to a script and reads the answer as the client would. */
export async function send(space, args, payload, { env = {} } = {}) {
  const input = typeof payload === "string" ? payload : JSON.stringify(withCommonFields(space, payload));
  const run = await node(space, args, { input, env: { CLAUDE_PROJECT_DIR: space.project, ...env } });
  const output = run.stdout ? JSON.parse(run.stdout) : {};
  const specific = output.hookSpecificOutput ?? {};
  return {
    ...run,
    output,
    silent: run.code === 0 && !run.stdout && !run.stderr,
    decision: run.code === 2 ? "deny" : (specific.permissionDecision ?? output.decision),
    reason: run.code === 2 ? run.stderr : (specific.permissionDecisionReason ?? output.reason),
    context: specific.additionalContext,
    notice: output.systemMessage,
  };
}

/** One hook's name runs its standalone script. A list of names goes through the runner. */
export function fire(space, hooks, payload, options = {}) {
  const args = Array.isArray(hooks) ? [runner, payload.hook_event_name, ...hooks] : [standalone(hooks)];
  return send(space, args, payload, options);
}
