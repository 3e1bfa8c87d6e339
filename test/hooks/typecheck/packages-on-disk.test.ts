/** What lies in node_modules and dist is not always what the sources ask for. */
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { byPerson } from "../../support/agent.ts";
import { workerOf } from "../../support/worker.ts";
import { APP, COMPILERS, errorsIn, tsconfig, typedProject } from "./project.ts";

describe.for(COMPILERS)("%s", (compiler) => {
  test("a workspace package that is typed through its build stands for its sources", async () => {
    const manifest = (name) => ({ name, exports: { ".": { types: "./dist/index.d.ts" } } });
    const { space, agent } = typedProject(compiler, {
      ".gitignore": "node_modules\ndist\n",
      "db/package.json": manifest("db"),
      "db/tsconfig.json": tsconfig({}, { include: ["src"] }),
      "db/src/index.ts": 'export const post = { title: "" };\n',
      "db/dist/index.d.ts": "export declare const post: { title: string };\n",
      // This one was never built.
      "api/package.json": manifest("api"),
      "api/tsconfig.json": tsconfig({}, { include: ["src"] }),
      "api/src/index.ts": 'import { post } from "db";\nexport const latest = () => post;\n',
      "web/tsconfig.json": tsconfig(),
      "web/page.ts": 'import { latest } from "api";\nexport const shown = [latest().title];\n',
    });
    for (const name of ["db", "api"]) symlinkSync(`../${name}`, space.path(`node_modules/${name}`));
    await agent.edit("db/src/index.ts", " }", ', author: "" }');
    expect((await agent.edit("web/page.ts", "]", ", latest().author]")).silent).toBe(true);
    expect(errorsIn(await agent.edit("db/src/index.ts", "title", "heading"))).toEqual([
      "web/page.ts:2 TS2339",
    ]);
    await agent.shell("rm db/src/index.ts");
    expect(errorsIn(await agent.stop())).toContain("api/src/index.ts:1 TS2307");
  });

  test("the errors that the agent's install brings are its own", async () => {
    const { space, agent, install } = withPackage(compiler);
    await agent.start();
    // With --help npm does nothing, and the test puts the package in place.
    await agent.shell("npm install size@2 --help", async () => install(2));
    process.kill(workerOf(space).pid, "SIGKILL");
    expect(errorsIn(await agent.stop())).toEqual(["src/use.ts:2 TS2322"]);

    await byPerson(() => space.write({ "src/mine.ts": 'export const mine: number = "";\n' }));
    await agent.prompt();
    await agent.edit("src/main.ts", "(2)", "(3)");
    expect(errorsIn(await agent.stop())).toEqual(["src/use.ts:2 TS2322"]);
  });
});

function withPackage(compiler) {
  const version = (major) => ({
    "package.json": { dependencies: { size: `${major}` } },
    "node_modules/size/package.json": { name: "size", version: `${major}.0.0` },
    "node_modules/size/index.d.ts": `export const size: ${major === 1 ? "number" : "string"};\n`,
  });
  const use = 'import { size } from "size";\nexport const width: number = size;\n';
  const project = typedProject(compiler, { ...APP, ...version(1), "src/use.ts": use });
  return { ...project, install: (major) => project.space.write(version(major)) };
}

test("the errors that the person's install brings are not the agent's", async () => {
  const { agent, install } = withPackage("typescript5");
  await agent.start();
  await agent.edit("src/main.ts", "(2)", "(3)");
  await byPerson(() => install(2));
  expect((await agent.stop()).silent).toBe(true);
});

test("an archive that the agent installs may replace any package", async () => {
  const { agent, install } = withPackage("typescript5");
  await agent.start();
  await agent.shell("npm install ../next.tgz --help", async () => install(2));
  expect(errorsIn(await agent.stop())).toEqual(["src/use.ts:2 TS2322"]);
});

test.for([
  ["prisma generate", true, ["src/use.ts:2 TS2322"]],
  ["pnpm db:push", true, ["src/use.ts:2 TS2322"]],
  ["prisma generate", false, []],
] as const)(
  "errors that `%s` brings, if the agent changed the schema (%s)",
  async ([command, isOwn, errors]) => {
    const { space, agent } = withPackage("typescript5");
    await agent.start();
    await (isOwn ? agent.write("schema.prisma", "model Size {}") : agent.edit("src/main.ts", "(2)", "(3)"));
    // `true` does nothing, and the test puts the generated types in place.
    await agent.shell(`true ${command}`, async () =>
      space.write({ "node_modules/size/index.d.ts": "export const size: string;\n" }),
    );
    expect(errorsIn(await agent.stop())).toEqual(errors);
  },
);
