import { styleText } from "node:util";
import { wrap } from "../../../hooks/lib/system/terminal.ts";
import { truncate } from "../../../hooks/lib/system/text.ts";
import type { Merged, Reading } from "../client/answers.ts";

export interface Tried {
  place: string;
  does: string;
  matches: boolean;
  skipped?: string;
  ms?: number;
  answer?: Reading;
}

export interface Trial {
  event: string;
  hooks: Tried[];
  ignoredFiles: string[];
  result?: Merged;
}

const MEANINGS: Record<NonNullable<Merged["decision"]>, string> = {
  none: "no hook objects, so things go on as usual",
  allow: "the call skips the permission prompt, though not your deny and ask rules",
  ask: "the person is asked; without a terminal the call is refused",
  defer: "a non-interactive run ends here",
  deny: "the call is stopped",
  block: "the client objects on the hook's behalf",
  halt: "the agent stops altogether",
};

const indented = (text: string, columns: number): string => " ".repeat(columns) + wrap(text, columns);

function answerLine({ answer, ms }: Tried): string[] {
  if (!answer) return [];
  const { decision, reason, context, notice, updatedInput, problem } = answer;
  const parts = [
    decision && `${decision}${reason ? `: ${truncate(reason, 120)}` : ""}`,
    context && "context for the model",
    notice && "a message for the person",
    Boolean(updatedInput) && "new input",
    problem && truncate(problem, 300),
  ];
  return [`${ms === undefined ? "" : `${ms} ms, `}${parts.filter(Boolean).join("; ") || "nothing to say"}`];
}

export function printTrial(
  { event, hooks, ignoredFiles, result }: Trial,
  print: (line: string) => void,
): void {
  const matching = hooks.filter(({ matches }) => matches);
  print(styleText("bold", `${event}: ${matching.length} of ${hooks.length} entries match`));
  for (const hook of hooks) {
    print(`  ${hook.matches ? styleText("green", "match") : styleText("dim", "skip ")} ${hook.place}`);
    const lines = [
      truncate(hook.does, 200),
      ...(hook.skipped ? [`Skipped: ${hook.skipped}.`] : answerLine(hook)),
    ];
    print(indented(lines.join("\n"), 8));
  }
  for (const fault of ignoredFiles) print(`\n${wrap(`The client ignores ${fault}`)}`);
  if (!result)
    return matching.length > 0
      ? print("\nAdd --run to run them. The tool call itself never runs.")
      : undefined;
  print(
    `\n${styleText("bold", "Decision:")} ${wrap(`${result.decision} (${MEANINGS[result.decision!]})`, 10)}`,
  );
  if (result.updatedInput)
    print(`${styleText("bold", "New input:")} ${truncate(JSON.stringify(result.updatedInput), 500)}`);
  for (const [who, texts] of [
    ["model", result.model],
    ["person", result.person],
  ] as const) {
    const label = styleText("bold", `The ${who} sees:`);
    print(texts.length > 0 ? `${label}\n${indented(texts.join("\n"), 2)}` : `${label} nothing`);
  }
}
