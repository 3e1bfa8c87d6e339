import type { HookResult } from "../api/hook.ts";
import type { Decision, Outcome } from "../api/outcomes.ts";

const STRONGEST_FIRST: Decision[] = ["deny", "keep-working", "ask", "allow"];

/** One answer from many: the strongest decision with every reason for it, and all that the hooks had to say. */
export function mergeOutcomes(results: readonly HookResult[]): Outcome {
  const answers = results.flatMap(({ hook, outcome }) => (outcome ? [{ hook, ...outcome }] : []));
  const decision = STRONGEST_FIRST.find((kind) => answers.some((answer) => answer.decision === kind));
  const gather = (part: "reason" | "context" | "notice", from = answers): string | undefined =>
    [...new Set(from.flatMap((answer) => (answer[part] ? [`[${answer.hook}] ${answer[part]}`] : [])))].join(
      "\n",
    ) || undefined;
  const deciders = answers.filter((answer) => decision && answer.decision === decision);
  const watch = answers.flatMap((answer) => answer.watch ?? []);
  const changes = answers.flatMap((answer) => answer.output ?? []);
  const fields = (part: "input" | "reply"): Outcome["input"] => {
    const all = answers.flatMap((answer) => Object.entries(answer[part] ?? {}));
    return all.length > 0 ? Object.fromEntries(all) : undefined;
  };
  return {
    decision,
    reason: gather("reason", deciders),
    context: gather("context"),
    notice: gather("notice"),
    input: decision === "deny" ? undefined : fields("input"),
    output: changes[0] && ((text) => changes.reduce((result, change) => change(result), text)),
    reply: fields("reply"),
    redirectTo: decision === "deny" ? undefined : answers.find((answer) => answer.redirectTo)?.redirectTo,
    terminal: answers.map((answer) => answer.terminal ?? "").join("") || undefined,
    watch: watch.length > 0 ? watch : undefined,
  };
}
