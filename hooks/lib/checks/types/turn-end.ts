import { rmSync } from "node:fs";
import type { Change } from "../../changes/session-changes.ts";
import { untold } from "../findings.ts";
import { gate, type GateEvent, type Verdict } from "../gate.ts";
import type { OutcomeOf } from "../../api/outcomes.ts";
import { affectsTypes, lateMarker } from "./relevance.ts";
import { checker, describeErrors, describeUnchecked, question, worthTelling } from "./report.ts";
import type { TypecheckContext } from "../../../typecheck.ts";

export function atTurnEnd(
  event: GateEvent,
  context: TypecheckContext,
): Promise<OutcomeOf<"Stop"> | undefined> {
  const { project } = context;
  async function check(changes: Change[]): Promise<Verdict> {
    const only = changes.map(({ path }) => path);
    const service = checker(context);
    const answer = await service.call("check", { ...question(event, context), only });
    // This answer overtakes any that came late.
    const marker = lateMarker(event, project);
    await service.collect(marker);
    rmSync(marker, { force: true });
    const errors = worthTelling(answer.findings);
    untold("typecheck", event, project, errors);
    return {
      problems:
        errors.length > 0 ? `This session's changes leave ${describeErrors(project, errors)}` : undefined,
      notice: describeUnchecked(event, project, answer).join("\n") || undefined,
    };
  }
  return gate("typecheck", event, project, check, affectsTypes);
}
