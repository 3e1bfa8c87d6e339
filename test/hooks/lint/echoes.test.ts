import { expect, test } from "vitest";
import { withoutEchoes } from "../../../hooks/lib/checks/lint/echoes.ts";

test.for([
  { path: "/p/a.ts", message: "Unsafe assignment of an error typed value.", isTold: false },
  { path: "/p/a.ts", message: "Unsafe call of a type that could not be resolved.", isTold: false },
  { path: "/p/a.ts", message: "Unsafe return of a value of type error.", isTold: false },
  { path: "/p/a.ts", message: "Unsafe return of a value of type `any`.", isTold: true },
  { path: "/p/b.ts", message: "Unsafe return of a value of type error.", isTold: true },
])("beside a type error in a.ts, $message in $path is told: $isTold", ({ isTold, ...finding }) => {
  const earlier = [{ outcome: { context: "1 new type error:\na.ts:1:1 TS2304: Cannot find name 'x'." } }];
  const kept = withoutEchoes([{ ...finding, line: 2, column: 1 } as any], { project: "/p", earlier } as any);
  expect(kept).toHaveLength(Number(isTold));
});
