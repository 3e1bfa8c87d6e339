import { expect, test } from "vitest";
import { otherConfigsAbove } from "../../../hooks/lib/checks/types/configs.ts";
import { COMPILERS, errorsIn, tsconfig, typedProject } from "./project.ts";

test("the configs above thousands of files come deepest first, from one listing of each folder", () => {
  const listed = [];
  const view: any = {
    list(folder) {
      listed.push(folder);
      return { files: ["a.ts", "tsconfig.base.json", "tsconfig.test.json"], directories: [] };
    },
  };
  const paths = ["/p/a.ts", ...Array.from({ length: 3000 }, (_, n) => `/p/src/data/${n}.ts`)];
  const folders = ["/p/src/data", "/p/src", "/p"];
  expect(otherConfigsAbove(view, "/p", paths)).toEqual(folders.map((each) => `${each}/tsconfig.test.json`));
  expect(listed).toEqual(folders);
});

test.for(COMPILERS)(
  "%s reads changed JavaScript, not the declarations that a build left beside it",
  async (compiler) => {
    const declared = (name) => `export function ${name}(n: number): number;\n`;
    const { agent } = typedProject(compiler, {
      ".gitignore": "node_modules\n*.d.ts\n!typed.d.ts\n",
      "tsconfig.json": tsconfig(
        { checkJs: true, declaration: true, emitDeclarationOnly: true },
        { include: ["*.js"] },
      ),
      "math.js": "/** @param {number} n */\nexport function double(n) {\n  return n;\n}\n",
      "math.d.ts": declared("double"),
      "typed.js": "export const half = Math.abs;\nexport const byHand = 1;\n",
      "typed.d.ts": `${declared("half")}export const byHand: string;\n`,
      "main.js":
        'import { double } from "./math.js";\nimport { byHand } from "./typed.js";\ndouble(byHand.length);\n',
    });
    await agent.edit("typed.js", "1", "2");
    await agent.shell("sed -i s/double/twice/ math.js main.js");
    expect(errorsIn(await agent.stop())).toEqual([]);
    await agent.prompt();
    expect(errorsIn(await agent.edit("math.js", "{number}", "{string}"))).toEqual(["main.js:3 TS2345"]);
    await agent.shell("mv math.js sums.js");
    expect(errorsIn(await agent.stop())).toEqual(["main.js:1 TS2307"]);
  },
);

test("an error in the declarations of a stale build holds nobody", async () => {
  const { agent } = typedProject("typescript5", {
    ".gitignore": "node_modules\ndist\n",
    "tsconfig.json": tsconfig({ skipLibCheck: false }, { include: ["src"] }),
    "src/core.ts": "export type Old = 1;\n",
    "src/app.ts": 'export * from "../kit/dist/index";\n',
    "kit/dist/index.d.ts": 'export type Kit = import("../../src/core").Old;\n',
  });
  await agent.edit("src/core.ts", "Old", "New");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("kit/dist/index.d.ts:1"),
  });
});
