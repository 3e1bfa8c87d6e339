/** Drives the real Claude Code. It really runs the scripted calls, so they must stay inside the workspace. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";
import { type Block, type MockApi, type Request, type Script, startMockApi, textOf } from "./mock-api.ts";

export const claudeProgram = fileURLToPath(
  new URL("../../test/e2e/node_modules/.bin/claude", import.meta.url),
);

export function clientEnv(space: Workspace, apiUrl: string): NodeJS.ProcessEnv {
  return {
    ...space.env,
    CLAUDE_CONFIG_DIR: join(space.home, ".claude"),
    ANTHROPIC_BASE_URL: apiUrl,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
}

const blocksOf = (messages: Request["messages"]): Block[] =>
  messages.flatMap(({ content }) => (typeof content === "string" ? [{ text: content }] : content));

/** What a request adds since the model's last reply. */
export const newBlocks = ({ messages }: Request): Block[] =>
  blocksOf(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));

/** What the model was shown. `turns[n]` is all that was new in the main agent's request n. */
interface ModelView {
  turns: string[];
  saw: string;
  toolCalls: (MockApi["calls"][number] & { text?: string; isError?: boolean })[];
  requests: MockApi["requests"];
}

export function modelView({ requests, calls }: MockApi): ModelView {
  const results = new Map(
    requests
      .flatMap(({ body }) => blocksOf(body.messages))
      .filter((block) => block.type === "tool_result")
      .map((block) => [block.tool_use_id, { text: textOf(block.content), isError: Boolean(block.is_error) }]),
  );
  const turns = requests.filter(({ lane }) => lane === "main").map(({ body }) => textOf(newBlocks(body)));
  const toolCalls = calls.map((call) => ({ ...call, ...results.get(call.id) }));
  return { turns, saw: turns.join("\n"), toolCalls, requests };
}

interface Session extends Script {
  prompt?: string;
  permissionMode?: string;
  allowedTools?: string[];
  flags?: string[];
  cwd?: string;
  env?: Record<string, string>;
  program?: string;
}

/** A line of the client's output. */
interface ClientEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  hook_event?: string;
}

export interface Run extends ModelView {
  code: number | null;
  stdout: string;
  stderr: string;
  events: ClientEvent[];
  /** An ignored settings file looks like a quiet hook, except here. */
  hookRuns: ClientEvent[];
  result?: ClientEvent;
  /** By `performance.now()`, when the client gave its result: after Stop, and before SessionEnd. */
  endedAt?: number;
  sessionId?: string;
}

/** One `claude -p` run. To go on with it, pass `flags: ["--resume", run.sessionId]`. */
export async function runClaude(space: Workspace, session: Session): Promise<Run> {
  const { prompt = "go", permissionMode = "acceptEdits", allowedTools = ["Bash"], flags = [] } = session;
  const api = await startMockApi(session);
  try {
    // The prompt comes first, because a flag that takes a list would swallow it.
    const args = ["-p", prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"];
    args.push("--permission-mode", permissionMode, ...flags);
    if (allowedTools.length > 0) args.push("--allowedTools", ...allowedTools);
    const client = spawn(session.program ?? claudeProgram, args, {
      cwd: session.cwd ?? space.project,
      env: { ...clientEnv(space, api.url), ...session.env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    let stdout = "";
    let endedAt: number | undefined;
    client.stdout.setEncoding("utf8").on("data", (piece: string) => {
      stdout += piece;
      if (piece.includes('"type":"result"')) endedAt = performance.now();
    });
    const [stderr] = await Promise.all([text(client.stderr), once(client, "close")]);
    if (api.errors.length > 0) throw api.errors[0];
    const events = stdout
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line) as ClientEvent);
    return {
      ...modelView(api),
      code: client.exitCode,
      stdout,
      stderr,
      events,
      hookRuns: events.filter(({ subtype }) => subtype === "hook_response"),
      result: events.findLast(({ type }) => type === "result"),
      endedAt,
      sessionId: events.find(({ session_id }) => session_id)?.session_id,
    };
  } finally {
    api.close();
  }
}
