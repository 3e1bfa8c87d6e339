import type { ToolCall } from "../../lib/events.ts";
import { type Objection, strongest } from "../../lib/outcomes.ts";
import { analyse, analyseAfresh } from "../../lib/shell/analyse.ts";
import { localWrites } from "../../lib/shell/analysis.ts";
import type { SecretContext } from "../secret-guard.ts";
import { secretsOf } from "../secrets.ts";
import { followSecrets } from "./flow.ts";

export async function judgeCommand(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  context: SecretContext,
): Promise<Objection | undefined> {
  const analysis = await analyse(call, cwd);
  const secrets = await secretsOf(context);
  // Expanding `find` can take seconds, so that is done only when a guess says that it matters.
  const objections =
    (await followSecrets(analysis, secrets, true)) ??
    (await followSecrets(await analyseAfresh(call, cwd, true), secrets, false))!;
  const writes = localWrites(analysis).filter(
    ({ kind, path }) => kind !== "delete" && !path.startsWith("/dev/"),
  );
  if (writes.length > 0) objections.push(...(await import("./written.ts")).judgeWrites(writes, secrets));
  if (
    analysis.commands.some(
      ({ name, words }) => name === "git" && words.some((word) => /^(?:add|stage|commit)$/.test(word)),
    )
  ) {
    objections.push(...(await import("./staging.ts")).judgeStaging(analysis, secrets));
  }
  return strongest(objections);
}
