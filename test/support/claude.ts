/** Drives the real Claude Code. It really runs the scripted calls, so they must stay inside the workspace. */
import { join } from "node:path";
import { type Script, startMockApi, textOf } from "./mock-api.ts";
import { runProgram } from "./run.ts";
import { repository } from "./workspace.ts";

export const claudeProgram = join(repository, "test/e2e/node_modules/.bin/claude");

export function clientEnv(space, apiUrl) {
  return {
    ...space.env,
    CLAUDE_CONFIG_DIR: join(space.home, ".claude"),
    ANTHROPIC_BASE_URL: apiUrl,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
}

/** What the model was shown. `turns[n]` is all that was new in the main agent's request n. */
export function modelView({ requests, calls }) {
  const results = new Map(
    requests
      .flatMap(({ body }) => body.messages.flatMap(({ content }) => content))
      .filter((block) => block.type === "tool_result")
      .map((block) => [block.tool_use_id, { text: textOf(block.content), isError: Boolean(block.is_error) }]),
  );
  const turns = requests
    .filter(({ lane }) => lane === "main")
    .map(({ body: { messages } }) =>
      messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
    )
    .map((fresh) => fresh.map(({ content }) => textOf(content)).join("\n"));
  const toolCalls = calls.map((call) => ({ ...call, ...(results.get(call.id) as object) }));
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

/** One `claude -p` run. To go on with it, pass `flags: ["--resume", run.sessionId]`. */
export async function runClaude(space, session: Session) {
  const { prompt = "go", permissionMode = "acceptEdits", allowedTools = ["Bash"], flags = [] } = session;
  const api = await startMockApi(session);
  try {
    // The prompt comes first, because a flag that takes a list would swallow it.
    const args = ["-p", prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"];
    args.push("--permission-mode", permissionMode, ...flags);
    if (allowedTools.length > 0) args.push("--allowedTools", ...allowedTools);
    const run = await runProgram(session.program ?? claudeProgram, args, {
      cwd: session.cwd ?? space.project,
      env: { ...clientEnv(space, api.url), ...session.env },
    });
    if (api.errors.length > 0) throw api.errors[0];
    const events = run.stdout
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line));
    return {
      ...run,
      ...modelView(api),
      events,
      /** An ignored settings file looks like a quiet hook, except here. */
      hookRuns: events.filter(({ subtype }) => subtype === "hook_response"),
      result: events.findLast(({ type }) => type === "result"),
      sessionId: events.find(({ session_id }) => session_id)?.session_id,
    };
  } finally {
    api.close();
  }
}
