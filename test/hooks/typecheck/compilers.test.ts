import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { APP, COMPILERS, errorsIn, tsconfig, typedProject } from "./project.ts";

describe.for(COMPILERS)("%s", { timeout: 60_000 }, (compiler) => {
  test("tells of new errors once, in callers too, and never of old ones", async () => {
    const { space, agent } = typedProject(compiler);
    await agent.start();
    const broken = await agent.edit("src/math.ts", "n: number", "n: number, by: number");
    expect(broken.context).toBe(
      "[typecheck] 1 new type error:\nsrc/main.ts:2:21 TS2554: Expected 2 arguments, but got 1.",
    );
    expect((await agent.edit("src/old.ts", "export const first", "\n\nexport const first")).silent).toBe(
      true,
    );
    const copy = await agent.edit(
      "src/old.ts",
      '"old";\n',
      '"old";\n/* 😀é */ export const again: number = "old";\n',
    );
    expect(copy.context).toMatch(/1 new type error:\nsrc\/old.ts:5:24 TS2322/);
    expect(errorsIn(await agent.stop())).toEqual(["src/main.ts:2 TS2554", "src/old.ts:5 TS2322"]);
    await agent.shell("git checkout src");
    expect((await agent.stop({ stop_hook_active: true })).silent).toBe(true);
    expect(space.git("status", "--porcelain")).toBe("");
  });

  test("follows a solution config and unbuilt references across packages", async () => {
    const library = { composite: true, outDir: "dist", rootDir: "src" };
    const { space, agent } = typedProject(compiler, {
      "tsconfig.json": { files: [], references: [{ path: "./app/tsconfig.app.json" }] },
      "base.json": tsconfig(),
      "core/package.json": { name: "core", types: "dist/index.d.ts" },
      "core/tsconfig.json": { extends: "../base.json", compilerOptions: library },
      "core/src/index.ts": "export const size = 1 as number;\n",
      "app/tsconfig.app.json": {
        extends: "../base.json",
        compilerOptions: library,
        references: [{ path: "../core" }],
      },
      "app/src/main.ts": 'import { size } from "core";\nexport const n: number = size;\n',
    });
    symlinkSync(space.path("core"), space.path("node_modules/core"), "junction");
    await agent.start();
    expect(errorsIn(await agent.edit("core/src/index.ts", "1 as number", '"1" as string'))).toEqual([
      "app/src/main.ts:2 TS2322",
    ]);
    await agent.write("core/src/more.ts", "export const more = 1;\n");
    expect(errorsIn(await agent.edit("core/src/more.ts", "more =", "more: string ="))).toEqual([
      "core/src/more.ts:1 TS2322",
    ]);
    await agent.shell("git checkout core && rm core/src/more.ts core/src/index.ts");
    expect(errorsIn(await agent.stop())).toContain("app/src/main.ts:1 TS2307");
    expect(space.git("status", "--porcelain")).toBe(" D core/src/index.ts\n");
  });

  test("finds callers in a workspace with no root config, and checks JavaScript where asked", async () => {
    const { space, agent } = typedProject(compiler, {
      "a/package.json": { name: "a", exports: "./index.ts" },
      "a/tsconfig.json": tsconfig(),
      "a/index.ts": 'export const name = "a";\n',
      "b/jsconfig.json": tsconfig({ checkJs: true }),
      "b/use.js": 'import { name } from "a";\nname.charAt(0);\n',
    });
    mkdirSync(space.path("b/node_modules"));
    symlinkSync(space.path("a"), space.path("b/node_modules/a"), "junction");
    expect(errorsIn(await agent.edit("a/index.ts", '"a"', "1"))).toEqual(["b/use.js:2 TS2339"]);
  });

  test("notices renames, a changed tsconfig and a newly installed package", async () => {
    const { space, agent } = typedProject(compiler, {
      ...APP,
      "src/list.ts": "export const n: number = [1][0];\n",
    });
    await agent.start();
    await agent.shell("mv src/old.ts src/older.ts && mv src/math.ts src/maths.ts");
    expect(errorsIn(await agent.stop())).toEqual(["src/main.ts:1 TS2307"]);
    expect(errorsIn(await agent.edit("src/main.ts", "./math", "maths"))).toEqual(["src/main.ts:1 TS2307"]);
    space.write({ "node_modules/maths/index.d.ts": "export function double(n: string): string;\n" });
    expect(errorsIn(await agent.stop())).toEqual(["src/main.ts:2 TS2345"]);
    const stricter = await agent.edit(
      "tsconfig.json",
      '"strict"',
      '"noUncheckedIndexedAccess": true, "strict"',
    );
    expect(errorsIn(stricter)).toEqual(["src/list.ts:1 TS2322"]);
    expect(errorsIn(await agent.edit("tsconfig.json", '"strict"', '"nonsense": 1, "strict"'))).toEqual([
      "tsconfig.json:3 TS5023",
    ]);
  });

  test("is not put off by broken configs elsewhere, and reports one that the agent breaks", async () => {
    const { agent } = typedProject(compiler, {
      ...APP,
      "empty/tsconfig.json": "",
      "cut/tsconfig.json": '{ "compilerOptions": { "references": [',
      "list/tsconfig.json": "[1]",
      "lost/tsconfig.json": { extends: "./gone.json", references: [{ path: "../nowhere" }, null] },
    });
    expect(errorsIn(await agent.edit("src/main.ts", "(2)", "()"))).toEqual(["src/main.ts:2 TS2554"]);
    expect(errorsIn(await agent.edit("tsconfig.json", "true,", "true")).join()).toContain(
      "tsconfig.json:4 TS1005",
    );
  });

  test("checks JSX through its runtime, in a file with a BOM and CRLF", async () => {
    const { agent } = typedProject(compiler, {
      "tsconfig.json": tsconfig({ jsx: "react-jsx", jsxImportSource: "ui", paths: { "ui/*": ["./ui/*"] } }),
      "ui/jsx-runtime.ts":
        "export declare namespace JSX {\n  interface IntrinsicElements { b: { size: number } }\n}\n",
      "view.tsx": "\uFEFF// A view\r\n\r\nexport const view = <b size={1} />;\r\n",
    });
    await agent.start();
    expect((await agent.edit("ui/jsx-runtime.ts", "number", "string")).context).toMatch(
      /view.tsx:3:24 TS2322/,
    );
  });
});

test.for(COMPILERS)("%s: UTF-16 sources are read as tsc reads them", async (compiler) => {
  const wide = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const old = 'export const old: number = "";\n';
  const { space, agent } = typedProject(compiler, { ...APP, "src/wide.ts": wide(old) });
  expect(errorsIn(await agent.write("src/user.ts", 'export { old } from "./wide";\n'))).toEqual([]);
  await agent.shell("true", async () => space.write({ "src/wide.ts": wide(`missing;\n${old}`).swap16() }));
  expect(errorsIn(await agent.stop())).toEqual(["src/wide.ts:1 TS2304"]);
});
