import { defineCheck } from "hookpack/checks";
import { expect, test, vi } from "vitest";
import lint from "../../../hooks/lint.ts";
import { agentIn } from "../../support/agent.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

const linter = vi.hoisted(() => ({ findings: [] as object[], failures: [] }));
vi.mock("hookpack/checks/lint", () => ({
  fixChanges() {},
  UNRESOLVED_IMPORT: /unresolved/,
  UNUSED_NAME: /unused/,
  lintChanges: (_run, _context, { toReport }) => toReport(linter),
}));

test.for([
  { file: "a.ts", message: "Unsafe assignment of an error typed value.", isTold: false },
  { file: "a.ts", message: "Unsafe call of a type that could not be resolved.", isTold: false },
  { file: "a.ts", message: "Unsafe return of a value of type error.", isTold: false },
  { file: "a.ts", message: "Unsafe return of a value of type `any`.", isTold: true },
  { file: "b.ts", message: "Unsafe return of a value of type error.", isTold: true },
])("beside a type error in a.ts, $message in $file is told: $isTold", async ({ file, message, isTold }) => {
  const space = workspace();
  const error = { path: space.path("a.ts"), line: 1, column: 1, code: "TS2304", message: "No x." };
  const types = defineCheck({
    name: "types",
    files: /./,
    comesFirst: true,
    run: () => ({ findings: [error] }),
  });
  linter.findings = [{ path: space.path(file), line: 2, column: 1, code: "unsafe", message }];
  const { context } = await agentIn(space, (payload) => decide(space, [lint, types], payload)).write(
    "a.ts",
    "x\n",
  );
  expect(context).toMatch(/^\[types\] 1 new finding:\na\.ts:1:1 TS2304/);
  expect(context.includes(message)).toBe(isTold);
});
