import { join } from "node:path";
import { projectState, readState, writeState } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";

export interface LastTest {
  /** With secrets hidden. */
  command: string;
  result: string;
  time: number;
}

const fileOf = (project: string): string => join(projectState(project), "last-test.json");

export const lastTest = (project: string): LastTest | undefined => readState(fileOf(project));

/** Notes how the project's tests last ended, whoever ran them. */
export function recordTest(project: string, command: string, result: string): void {
  ignoringErrors(() => writeState(fileOf(project), { command, result, time: Date.now() }));
}
