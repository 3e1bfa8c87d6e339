/** `explain` is shell-guard's command. The CLI adds what the project's rules say about the same command line. */
import { parseArgs } from "node:util";
import type { Objection } from "../../hooks/lib/api/outcomes.ts";
import { chosenProject, runCommand } from "../../hooks/lib/runtime/commands.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import type { LoadedHook } from "../../hooks/lib/runtime/prepare.ts";
import { loadHook } from "./installed-package.ts";

/** What a hook's `explain --json` prints, or nothing if it has failed. */
async function explanationBy({ hook, script }: LoadedHook, args: string[]): Promise<unknown> {
  let printed: unknown;
  const explain = hook.commands!.explain!;
  const print = (text: string): void => void (printed = JSON.parse(text));
  const run: typeof explain.run = (context) => explain.run({ ...context, print });
  const quiet = { ...hook, commands: { explain: { ...explain, run } } };
  await runCommand({ hook: quiet, script }, ["explain", ...args], "hookpack");
  return printed;
}

export async function explainWithRules(guard: LoadedHook, args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { project: { type: "string" } }, strict: false });
  const hasRules = (): boolean =>
    readLayers(chosenProject(values.project as string | undefined)).some(({ sections }) => sections.rules);
  const wantsHelp = values.help ?? values.h;
  if (wantsHelp || !values.json) {
    const code = await runCommand(guard, ["explain", ...args], "hookpack");
    if (wantsHelp || code === 2 || !hasRules()) return code;
    console.log("\nThe rules hook:");
    return Math.max(code, await runCommand(loadHook("rules"), ["explain", ...args], "hookpack rules"));
  }
  const own = (await explanationBy(guard, args)) as { verdict: string; reason: string } | undefined;
  const rules = (own && hasRules() ? await explanationBy(loadHook("rules"), args) : []) as
    Objection[] | undefined;
  if (!own || !rules) return 2;
  const all = [{ decision: own.verdict, reason: own.reason }, ...rules];
  const [first] = ["deny", "ask"].flatMap((wanted) => all.filter(({ decision }) => decision === wanted));
  const verdict = first && { verdict: first.decision, reason: first.reason };
  console.log(JSON.stringify({ ...own, ...verdict, rules }, null, 2));
  return first ? 1 : 0;
}
