/** Drives the real Codex and Gemini CLI against scripted models on loopback. The calls really run, so they must stay inside the workspace. */
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { runProgram } from "./run.ts";
import { repository, writeFiles } from "./workspace.ts";

export const CLIENTS = join(repository, "test/e2e/node_modules/.bin");

/** A step is a tool call, text that ends the turn, or a function that gives one of those for the request. */
async function scriptedModel(steps, { isSideJob, events }) {
  const queue = [...steps];
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end("{}");
    const body = await json(request);
    const isMain = !isSideJob(body);
    if (isMain) requests.push(body);
    const next = isMain ? (queue.shift() ?? "done") : "{}";
    const answer = events(typeof next === "function" ? next(body) : next, `call_${requests.length}`);
    if (request.url!.endsWith(":generateContent"))
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer[0]));
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(answer.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, requests };
}

/** `news[0]` is the opening, and `news[n]` is what the model was given after its nth step. */
function modelView(conversations: any[][]) {
  const news = conversations.map((all, index) =>
    JSON.stringify(all.slice(conversations[index - 1]?.length ?? 0)),
  );
  return { news, saw: JSON.stringify(conversations) };
}

const codexApi = {
  isSideJob: (body) => !JSON.stringify(body).includes("exec_command"),
  events(step, id) {
    // Its models call the tools from JavaScript, except for those in a namespace.
    const item =
      typeof step === "string"
        ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: step }] }
        : step.namespace
          ? {
              type: "function_call",
              call_id: id,
              namespace: step.namespace,
              name: step.tool,
              arguments: JSON.stringify(step.input),
            }
          : {
              type: "custom_tool_call",
              call_id: id,
              name: "exec",
              input: `text(await tools.${step.tool}(${JSON.stringify(step.input)}))`,
            };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};

/** The person's Codex settings: nothing that reaches the network, and the project's folder trusted. */
export function configureCodex(space, more = "") {
  const off =
    "apps plugins remote_plugin daemon_auto_start daemon_updates in_app_updates api_key_model_discovery";
  writeFiles(space.home, {
    ".codex/config.toml": [
      'model_provider = "mock"',
      "check_for_update_on_startup = false",
      'web_search = "disabled"',
      "analytics.enabled = false",
      "feedback.enabled = false",
      'otel.metrics_exporter = "none"',
      'model_providers.mock = { name = "mock", base_url = "http://127.0.0.1:9", env_key = "MOCK_KEY" }',
      ...off.split(" ").map((feature) => `features.${feature} = false`),
      `projects.${JSON.stringify(space.project)}.trust_level = "trusted"`,
      more,
    ].join("\n"),
  });
}

export async function runCodex(space, steps, { cwd = space.project, args = ["go"], reviewed = true } = {}) {
  const { url, requests } = await scriptedModel(steps, codexApi);
  const flags = ["-c", `model_providers.mock.base_url="${url}/v1"`, "--sandbox", "danger-full-access"];
  if (reviewed) flags.push("--dangerously-bypass-hook-trust");
  const env = { ...space.env, MOCK_KEY: "dummy" };
  const run = await runProgram(join(CLIENTS, "codex"), ["exec", ...flags, ...args], { cwd, env });
  return { ...run, ...modelView(requests.map(({ input }) => input)) };
}

const geminiApi = {
  isSideJob: (body) => !body.tools?.some((tool) => tool.functionDeclarations?.length),
  events(step, id) {
    const part =
      typeof step === "string" ? { text: step } : { functionCall: { id, name: step.tool, args: step.input } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export function configureGemini(space, more = {}) {
  writeFiles(space.home, {
    ".gemini/trustedFolders.json": { [space.project]: "TRUST_FOLDER" },
    ".gemini/settings.json": {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      model: { name: "gemini-2.5-pro" },
      security: { auth: { selectedType: "gemini-api-key" } },
      ...more,
    },
  });
}

export async function runGemini(space, steps, { cwd = space.project, args = ["-p", "go"] } = {}) {
  const { url, requests } = await scriptedModel(steps, geminiApi);
  const run = await runProgram(join(CLIENTS, "gemini"), [...args, "--approval-mode", "yolo"], {
    cwd,
    env: {
      ...space.env,
      // As a shell would set it. The client pastes its variables into the settings.
      PWD: cwd,
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
  });
  return { ...run, ...modelView(requests.map(({ contents }) => contents)) };
}
