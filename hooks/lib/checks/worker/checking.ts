/** Runs a check whose tool stays warm in the worker. */
import { rmSync, writeFileSync } from "node:fs";
import { readText } from "../../system/files.ts";
import { type CheckRun, MAX_BUDGET_MS, type Report } from "../check.ts";
import { checkState } from "../check-state.ts";
import type { ServiceClient } from "./client.ts";
import type { Service } from "./service.ts";

/** How long a batch of edits waits, and how to make a report of what the tool has found. */
export interface Checking<Result> {
  budgetMs: number;
  /** How long the gate waits. Default: until the service gives up. */
  gateMs?: number;
  toReport: (result: Result) => Report;
}

/** The gate waits for the service's `check`. A batch waits only for its budget, and a later batch reports the rest. */
export async function checkInWorker<Result>(
  { check, event, atGate, isEdited }: CheckRun,
  { project, service, input }: { project: string; service: ServiceClient<Service>; input: unknown },
  { budgetMs, gateMs, toReport }: Checking<Result>,
): Promise<Report> {
  const file = checkState("late", check, event, project);
  const owed = Number(readText(file) ?? 0);
  const patience = atGate
    ? { budgetMs: gateMs, keepAs: file }
    : { budgetMs: Math.min(budgetMs, MAX_BUDGET_MS), keepAs: file };
  const inTime = isEdited ? await service.callWithin("check", input as never, patience) : undefined;
  const late = owed > 0 ? await service.collect(file) : [];
  // A result that came in time overtakes all the late ones.
  const stillOwed = inTime ? 0 : owed + Number(isEdited) - late.length;
  if (stillOwed > 0) writeFileSync(file, String(stillOwed));
  else if (owed > 0) rmSync(file, { force: true });
  const result = (inTime?.value ?? late.at(-1)) as Result | undefined;
  // At the gate an earlier answer would pass for the verdict.
  if (result && (inTime || !atGate)) return { ...toReport(result), stale: stillOwed > 0 };
  return {
    skipped: true,
    remark: isEdited ? "Still running, so these edits are not checked yet." : undefined,
  };
}
