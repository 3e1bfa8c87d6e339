/** A rule's `if`: the team's own shell command has the last word on whether the rule is met. */
import { redact } from "../../secrets/redact.ts";
import { showWord } from "../../shell/words.ts";
import { truncate } from "../../system/text.ts";
import { runUserCommand } from "../../system/user-command.ts";
import { type Conditions, type Match, placeOf } from "./match.ts";

/** For one rule, however many cases it has. */
const SECONDS = 8;
const SHOWN_CHARACTERS = 4000;
/** The system limits a variable's length. */
const GIVEN_CHARACTERS = 30_000;

/** Runs the command for each case until it succeeds. A case is in variables, so that it stays text. */
export async function testCondition<Rule extends Conditions>(
  { rule, cases }: Match<Rule>,
  project: string,
): Promise<Match<Rule>[]> {
  const endsAt = Date.now() + SECONDS * 1000;
  const environments = cases?.map(([name, value]) => ({
    [name]: truncate(showWord(value), GIVEN_CHARACTERS),
  }));
  for (const env of environments ?? [{}]) {
    const { ending, output } = await runUserCommand(rule.if!, {
      cwd: project,
      env,
      limitMs: endsAt - Date.now(),
    });
    if (ending === "failed" && Date.now() < endsAt) continue;
    if (ending === "passed") return [{ rule, output: truncate(redact(output), SHOWN_CHARACTERS) }];
    const cause = ending === "not found" ? "could not be started" : `was given up after ${SECONDS} s`;
    return [{ rule, problem: `${placeOf(rule, project)}.if ${cause}.` }];
  }
  return [];
}
