/** In a project of many packages, a program is loaded only when a change can reach it. */
import { symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { track } from "../../../hooks/lib/changes/track.ts";
import { decodeEvent } from "../../../hooks/lib/clients/decode.ts";
import { batch, read } from "../../../hooks/lib/testing/payloads.ts";
import { check, warm } from "../../../hooks/lib/checks/types/service.ts";
import { dropUnits, loadedUnit } from "../../../hooks/lib/checks/types/units.ts";
import { agentIn } from "../../support/agent.ts";
import { inside } from "../../support/decide.ts";
import { hookpack, withCommonFields } from "../../support/run.ts";
import { workerOf } from "../../support/worker.ts";
import { tsconfig, typedProject } from "./project.ts";

vi.setConfig({ testTimeout: 60_000 });

const PACKAGES = ["app", "lib", "other"];
const FILES = {
  "lib/package.json": {},
  "lib/tsconfig.json": tsconfig({ strict: false }),
  "lib/index.ts": "export function half(n: number) {\n  return n / 2;\n}\nexport const same = (x) => x;\n",
  "app/tsconfig.json": tsconfig(),
  "app/main.ts": 'import { half } from "lib";\nexport const one: number = half(2);\n',
  "other/tsconfig.json": tsconfig(),
  "other/alone.ts": "export const alone = 1;\n",
};

function linked(compiler) {
  const project = typedProject(compiler, FILES);
  symlinkSync("../lib", project.space.path("node_modules/lib"));
  return project;
}

test.for(["typescript5", "typescript6", "typescript"])(
  "%s loads only the packages that a change reaches",
  async (compiler) => {
    const { space } = linked(compiler);
    const agent = agentIn(space, (payload) =>
      track(decodeEvent(withCommonFields(space, payload))!, space.project),
    );
    const context = { project: space.project, restartOnChange() {} };
    const loaded = () => PACKAGES.filter((name) => loadedUnit(space.path(`${name}/tsconfig.json`)));
    const errors = async (only?: string[]) =>
      (await check({ sessionId: "session-1", only }, context)).findings.map(
        ({ path, code }) => `${path.slice(space.project.length + 1)} ${code}`,
      );
    await inside(space, async () => {
      await agent.start();
      await warm({ sessionId: "session-1" }, context);
      expect(loaded()).toEqual([]);
      for (const name of ["other", "lib"])
        await warm({ sessionId: "session-1", folder: space.path(name) }, context);
      expect(loaded()).toEqual(["lib"]);

      await agent.edit("lib/index.ts", "  return", '  const bad: number = "";\n  return');
      await agent.write("lib/new.ts", "export const fresh = 1;\n");
      expect(await errors()).toEqual(["lib/index.ts TS2322"]);
      expect(loaded()).toEqual(["lib"]);

      expect(await errors([space.path("lib/index.ts")])).toEqual(["lib/index.ts TS2322"]);

      // Only under the importer's stricter options does this change the function's type.
      await agent.edit("lib/index.ts", 'const bad: number = "";', "if (n < 0) return null;");
      expect(await errors([space.path("lib/index.ts")])).toEqual(["app/main.ts TS2322"]);
      expect(loaded()).toEqual(["lib"]);

      await agent.edit("lib/index.ts", "if (n < 0) return null;", "");
      await agent.edit("lib/index.ts", "n: number", "n: number, by: 2");
      expect(await errors()).toEqual(["app/main.ts TS2554"]);
      expect(loaded()).toEqual(["app", "lib"]);
      dropUnits();
    });
  },
);

test("another package's old errors stay its own while it is not loaded", async () => {
  const { agent } = linked("typescript");
  await agent.start();
  const { context } = await agent.edit("app/main.ts", "half(2)", 'half("2")');
  expect(context).toMatch(/1 new type error:\napp\/main.ts/);
  await agent.edit("app/main.ts", 'half("2")', "half(4)");
  await agent.edit("app/tsconfig.json", '"strict"', '"noImplicitReturns": true,\n    "strict"');
  await agent.edit("lib/index.ts", "(x) => x", "(x, y) => x + y");
  expect((await agent.stop()).silent).toBe(true);
});

test.for(["reading one of its files", "an install"])("%s warms a package up", async (cause) => {
  const { agent, space } = typedProject("typescript", FILES);
  await agent.start();
  expect(workerOf(space)).toBeUndefined();
  if (cause === "an install")
    await agent.shell("true || npm install", async () => space.write({ "package.json": {} }));
  else await agent.emit(batch(read(space.path("lib/index.ts"))));
  await expect.poll(() => workerOf(space), { timeout: 30_000 }).toBeDefined();
  await hookpack(space, ["stop"]);
});
