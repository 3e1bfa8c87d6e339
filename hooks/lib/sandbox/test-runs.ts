/** Notes how the agent's own test commands end, for `status`. */
import type { HookEvent } from "../api/events.ts";
import { confirmedCalls } from "../clients/transcript.ts";
import { recordTest } from "../project/last-test.ts";
import { truncate } from "../system/text.ts";

const TEST_RUN =
  /\b(?:(?:npm|pnpm|yarn|bun|turbo|make|go|cargo|deno|dotnet|mvnw?|gradlew?|mix|rails|rake|swift)(?: [^\s;&|]+){0,3}? (?:nex)?test\b|(?<![\w.-]|(?<!bin|Scripts)\/)(?:vitest|jest|pytest|unittest|tox|mocha|rspec|phpunit|ctest)(?![\w./-])|node --test)/;
const NO_RUN =
  /^\s*(?:cat|grep|rg|ls|echo|git|find|which|type|command -v)\b|\b(?:install|add|i|show|list|why) | --(?:version|help|collect-only)\b/;

/** How a command line's tests ended, if it ran any. What follows the test command has the last word on the exit code. */
function testEnding(command: string, failed: boolean): string | undefined {
  const parts = command
    .replaceAll("2>&1", "")
    .trim()
    .split(/(&&|[;|\n]+)/);
  const at = parts.findLastIndex((part) => TEST_RUN.test(part) && !NO_RUN.test(part));
  if (at < 0) return undefined;
  const isHidden = parts.slice(at).some((part) => /^[;|\n]+$/.test(part));
  return isHidden ? "not known, since the command line hid the exit code" : failed ? "failed" : "passed";
}

export async function recordTestRuns(project: string, event: HookEvent<"PostToolBatch">): Promise<void> {
  const calls = event.calls.filter((call) => call.kind === "shell" && testEnding(call.command, false));
  if (calls.length === 0) return;
  // In a batch, a command that was refused can look like one that passed.
  for (const call of await confirmedCalls({ ...event, calls })) {
    const hasRun = !call.failed || call.response.startsWith("Exit code");
    if (call.kind !== "shell" || call.background || !hasRun) continue;
    const ending = testEnding(call.command, call.failed);
    if (!ending) continue;
    const { redact } = await import("../secrets/redact.ts");
    recordTest(project, truncate(redact(call.command), 200), ending);
  }
}
