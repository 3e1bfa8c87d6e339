import { styleText } from "node:util";
import { truncate, wrap } from "../../../hooks/lib/system/text.ts";
import type { Merged, Reading } from "../client/answers.ts";

export interface TriedEntry {
  place: string;
  does: string;
  matches: boolean;
  skipped?: string;
  ms?: number;
  answer?: Reading;
  stderr?: string;
}

interface Trial {
  event: string;
  hooks: TriedEntry[];
  ignoredFiles: string[];
  /** Why a hook may not answer as its source says. */
  notes: string[];
  result?: Merged;
}

const MEANINGS: Record<NonNullable<Merged["decision"]>, string> = {
  none: "no hook objects, so things go on as usual",
  allow: "the call skips the permission prompt, though not your deny and ask rules",
  ask: "the person is asked; without a terminal the call is refused",
  defer: "a non-interactive run ends here",
  deny: "the call is stopped",
  block: "the client objects on the hook's behalf",
  halt: "the agent stops, though a call that no hook refuses runs first",
};

const bold = (text: string): string => styleText("bold", text);
const indented = (text: string, columns: number): string => " ".repeat(columns) + wrap(text, columns);

function outcomeLine({ skipped, answer, ms }: TriedEntry): string {
  if (!answer) return skipped ? `\nSkipped: ${skipped}.` : "";
  const { decision, reason, context, notice, updatedInput, problem } = answer;
  const parts = [
    decision && `${decision}${reason ? `: ${truncate(reason, 120)}` : ""}`,
    context && "context for the model",
    notice && "a message for the person",
    Boolean(updatedInput) && "new input",
    problem && truncate(problem, 300),
  ];
  return `\n${ms === undefined ? "" : `${ms} ms, `}${parts.filter(Boolean).join("; ") || "nothing to say"}`;
}

function resultLines({ decision = "none", updatedInput, model, person }: Merged): string[] {
  const seenBy = (who: string, texts: string[]): string =>
    bold(`The ${who} sees:`) + (texts.length > 0 ? `\n${indented(texts.join("\n"), 2)}` : " nothing");
  return [
    `\n${bold("Decision:")} ${wrap(`${decision} (${MEANINGS[decision]})`, 10)}`,
    ...(updatedInput ? [`${bold("New input:")} ${truncate(JSON.stringify(updatedInput), 500)}`] : []),
    seenBy("model", model),
    seenBy("person", person),
  ];
}

export function trialText({ event, hooks, ignoredFiles, notes, result }: Trial): string {
  const matching = hooks.filter(({ matches }) => matches).length;
  const hint = matching > 0 ? ["\nAdd --run to run them. The tool call itself never runs."] : [];
  return [
    bold(`${event}: ${matching} of ${hooks.length} entries match`),
    ...hooks.flatMap((hook) => [
      `  ${hook.matches ? styleText("green", "match") : styleText("dim", "skip ")} ${hook.place}`,
      indented(truncate(hook.does, 200) + outcomeLine(hook), 8),
      ...(hook.stderr ? [indented(`It printed, for nobody to see:\n${truncate(hook.stderr, 2000)}`, 8)] : []),
    ]),
    ...ignoredFiles.map((fault) => `\n${wrap(`The client ignores ${fault}`)}`),
    ...notes.map((note) => `\n${wrap(note)}`),
    ...(result ? resultLines(result) : hint),
  ].join("\n");
}
