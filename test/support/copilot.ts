/** Drives the real Copilot CLI, offline. It really runs the scripted calls, so they must stay inside the workspace. */
import { join } from "node:path";
import { modelView } from "./claude.ts";
import { type Script, startMockApi } from "../../scripts/scripted-client/mock-api.ts";
import { runProgram } from "./run.ts";
import { repository } from "./workspace.ts";

/** The model's name decides which tools Copilot offers: GPT models edit with `apply_patch`. */
export async function runCopilot(
  space,
  { model = "claude-sonnet-4.5", cwd = space.project, ...script }: Script & Record<string, any>,
) {
  const api = await startMockApi(script);
  try {
    const args = ["-p", script.prompt ?? "go", "--allow-all-tools", "--trust-folder", "--no-auto-update"];
    const run = await runProgram(join(repository, "test/e2e/node_modules/.bin/copilot"), args, {
      cwd,
      env: {
        ...space.env,
        // Unpacking itself takes the client seconds, so the runs share that folder.
        XDG_CACHE_HOME: join(repository, "test/e2e/node_modules/.cache"),
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_BASE_URL: api.url,
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_MODEL: model,
      },
    });
    if (api.errors.length > 0) throw api.errors[0];
    return { ...run, ...modelView(api) };
  } finally {
    api.close();
  }
}
