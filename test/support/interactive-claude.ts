/** The real client with a person at the keyboard. Needs `script` from util-linux. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { claudeProgram, clientEnv } from "./claude.ts";
import { type Script, startMockApi } from "../../scripts/scripted-client/mock-api.ts";
import { flagsForWay, throughMod } from "./mod.ts";
import { writeFiles } from "./workspace.ts";

/** Starts a turn. `screen()` is all that the terminal has been sent. */
export async function interactiveClaude(space, script: Script, mode = "default") {
  const api = await startMockApi(script);
  writeFiles(space.home, {
    ".claude/.claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"], rejected: [] },
      projects: { [space.project]: { hasTrustDialogAccepted: true } },
    },
  });
  const flags = ["--permission-mode", mode, ...(throughMod ? [] : flagsForWay(space, space.project))];
  const child = spawn(
    "script",
    ["-qfec", `exec "$CLIENT" go ${flags.map(shellQuote).join(" ")}`, "/dev/null"],
    {
      cwd: space.project,
      env: { ...clientEnv(space, api.url), CLIENT: claudeProgram, TERM: "xterm-256color" },
    },
  );
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
    api.close();
  });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  return { screen: () => output, type: (keys) => child.stdin.write(keys) };
}
