import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { serviceOf } from "../../../../../hooks/lib/checks/worker/client.ts";
import { inside } from "../../../../support/decide.ts";
import { standalone } from "../../../../support/run.ts";
import { toolProject } from "../../../../support/tool-project.ts";
import { workerOf } from "../../../../support/worker.ts";

/** Of the worker and its services together. */
function megabytes(space) {
  const { pid } = workerOf(space);
  const rows = spawnSync("ps", ["-A", "-o", "pid=,ppid=,rss="]).stdout.toString().trim().split("\n");
  const own = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter((ids) => ids.slice(0, 2).includes(pid));
  expect(own).toHaveLength(3);
  return own.reduce((sum, [, , kilobytes]) => sum + kilobytes / 1024, 0);
}

test("memory stays flat over 1,000 edits", async () => {
  const setup = {
    ".prettierrc": {},
    "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];',
  };
  const { space } = toolProject([], setup, ["prettier", "eslint"]);
  const [format, lint] = ["format", "lint"].map((hook) =>
    serviceOf<any>({ project: space.project, script: [standalone(hook)] }, 60_000),
  );
  const path = space.path("a.js");
  const sizes: number[] = [];
  await inside(space, async () => {
    for (let edit = 1; edit <= 1000; edit++) {
      // Large enough that keeping each text would show.
      const text = `missing${edit}( ) // ${"x".repeat(100_000)}`;
      const { formatted } = await format.call("format", {
        home: space.path("node_modules/prettier"),
        path,
        text,
      });
      space.write({ "a.js": formatted });
      const { findings } = await lint.call("check", { changes: [{ path, beforeVersion: null }] });
      expect(findings).toMatchObject([{ message: `'missing${edit}' is not defined.` }]);
      if (edit % 100 === 0) sizes.push(megabytes(space));
    }
  });
  expect(Math.min(...sizes.slice(-3)) - Math.max(...sizes.slice(0, 3))).toBeLessThan(30);
});
