import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { installsOf } from "../../../hooks/lib/checks/types/installs.ts";
import { withOtherCheckers } from "../../../hooks/lib/checks/types/other-checkers.ts";
import { checkInWorker } from "../../../hooks/lib/checks/worker/checking.ts";
import { inside } from "../../support/decide.ts";
import { APP, tsconfig, typedProject } from "./project.ts";

const LIBRARY = { lib: ["es2020"], verbatimModuleSyntax: true, noEmit: true };
const script = (attributes) =>
  `<script ${attributes}lang="ts">\nimport { double } from "./math";\nconst old: number = "";\nconst four = double(2);\n</script>\n`;
const FRAMEWORKS = {
  vue: {
    checker: "vue-tsc",
    component: `<script lang="ts">export type Size = 1;</script>${script("setup ")}<template>{{ four.toFixed() }}{{ old }}</template>\n`,
  },
  svelte: {
    checker: "svelte-check",
    component: `<script module lang="ts">export type Size = 1;</script>${script("")}{four.toFixed()}{old}\n`,
  },
};

function project(name, files = {}) {
  const { checker, component } = FRAMEWORKS[name];
  const made = typedProject("typescript6", {
    "package.json": { type: "module", devDependencies: { [checker]: "*" } },
    "tsconfig.json": tsconfig(LIBRARY, { include: ["src"] }),
    "src/math.ts": "export const double = (n: number) => n * 2;\n",
    [`src/App.${name}`]: component,
    ...files,
  });
  for (const each of [name, checker]) made.space.link(each);
  return made;
}

const places = ({ context, reason }) => (context ?? reason ?? "").match(/^\S+:\d+(?=:\d+ )/gm) ?? [];

test.for(["vue", "svelte"])(
  "%s: a module that breaks a component is found, and no old error",
  async (name) => {
    const { space, agent } = project(name);
    const main = `import App, { type Size } from "./App.${name}";\nexport const all = [App, 1 as Size];\n`;
    expect((await agent.write("src/main.ts", main)).silent).toBe(true);
    await agent.shell("sed -i 's/n \\* 2/`${n}`/' src/math.ts");
    expect(places(await agent.stop())).toEqual([`src/App.${name}:6`]);
    expect(space.git("status", "--porcelain").trim().split(/\s+/)).toEqual([
      "M",
      "src/math.ts",
      "??",
      "src/main.ts",
    ]);
  },
);

test.for(["vue", "svelte"])(
  "%s: a workspace package is read from its sources, not its build",
  async (name) => {
    const built = "export declare const double: (n: number) => number;\n";
    const { space, agent } = project(name, {
      "package.json": { type: "module", dependencies: { [FRAMEWORKS[name].checker]: "*", sums: "*" } },
      "sums/package.json": { type: "module", exports: { types: "./dist/index.d.ts" } },
      "sums/tsconfig.json": tsconfig({ strict: false }, { include: ["src"] }),
      "sums/dist/index.d.ts": built,
      "sums/src/index.ts": "export const double = (n: number) => n * 2;\n",
      "src/math.ts": 'export * from "sums";\n',
    });
    symlinkSync("../sums", space.path("node_modules/sums"));
    await agent.edit("sums/src/index.ts", "\n", "\nexport const same = (loose) => loose;\n");
    const main = 'import { same } from "sums";\nexport const one = same(1);\n';
    expect(places(await agent.write("src/main.ts", main))).toEqual([]);
    await agent.shell("sed -i 's/n \\* 2/`${n}`/' sums/src/index.ts");
    expect(places(await agent.stop())).toEqual([`src/App.${name}:6`]);
    expect(space.read("sums/dist/index.d.ts")).toBe(built);
  },
);

test("a slow checker says that it is still running, and the gate waits for it and follows references", async () => {
  const { agent } = project("vue", {
    ".claude/hookpack.json": { typecheck: { budgetMs: 0 } },
    "tsconfig.json": { files: [], references: [{ path: "./tsconfig.app.json" }] },
    "tsconfig.app.json": tsconfig(LIBRARY, { include: ["src"] }),
  });
  expect((await agent.edit("src/App.vue", "double(2)", "double()")).context).toContain("Still running");
  expect(places(await agent.stop())).toEqual(["src/App.vue:4"]);
});

test("a slow checker is left to the gate without a word, unless there is no gate", async () => {
  const { space, agent } = project("vue");
  await agent.edit("src/App.vue", "double(2)", "double()");
  const sessionId = "session-1";
  const nothing = { findings: [], unchecked: [] };
  const batch = (quickMs) =>
    withOtherCheckers(nothing, { sessionId, quickMs }, space.project, installsOf(sessionId, space.project));
  await inside(space, async () => {
    expect((await batch(0)).findings).toHaveLength(1);
    expect(await batch(0)).toEqual(nothing);
    expect((await batch(undefined)).findings).toHaveLength(1);
  });
});

test("a file in which TypeScript finds an error is called unchecked only by the checker that left it", async () => {
  const { agent } = typedProject("typescript6", {
    ...APP,
    "package.json": { devDependencies: { "vue-tsc": "*" } },
    "src/App.vue": "<template />",
  });
  const answer = await agent.edit("src/math.ts", "n: number", "n: string");
  expect(places(answer)).toContain("src/math.ts:2");
  expect(answer.context).toMatch(/Not type-checked by vue-tsc, because .*: src\/math.ts/);
});

test("a component that nothing can check is said to be unchecked", async () => {
  const { agent } = project("vue", { "package.json": {} });
  expect((await agent.edit("src/App.vue", "(2)", "()")).context).toMatch(/no checker .*: src\/App.vue/);
});

test("a checker that is not installed is named to the agent and to the person", async () => {
  const { agent } = typedProject("typescript6", {
    "package.json": { devDependencies: { "@astrojs/check": "*" } },
    "tsconfig.json": tsconfig(),
    "main.ts": "export {};",
  });
  expect((await agent.write("page.astro", "<p />")).context).toContain("because astro is not installed");
  expect((await agent.stop()).notice).toContain("because astro is not installed");
});

test("a gate that runs out of time says so, though an earlier run has passed meanwhile", async () => {
  const { space } = typedProject(undefined);
  const service: any = { callWithin: async () => undefined, collect: async () => [{}] };
  const run = (atGate) =>
    checkInWorker(
      { check: "typecheck", event: { sessionId: "s" }, atGate, isEdited: true } as any,
      { project: space.project, service, input: {} },
      { budgetMs: 0, gateMs: 0, toReport: () => ({}) },
    );
  await inside(space, async () => {
    await run(false);
    expect((await run(true)).remark).toContain("Still running");
  });
});

test.for([
  { flags: "", held: [] },
  { flags: "--fail-on-warnings", held: ["src/Logo.svelte:1"] },
  { flags: '--fail-on-warnings --compiler-warnings "a11y_missing_attribute:ignore"', held: [] },
])("svelte-check's warnings count as in the project's script: $flags", async ({ flags, held }) => {
  const manifest = { type: "module", devDependencies: { "svelte-check": "*" } };
  const { agent } = project("svelte", {
    "package.json": { ...manifest, scripts: { check: `svelte-check ${flags}` } },
  });
  await agent.start();
  await agent.shell(`echo '<img src="a.png" />' > src/Logo.svelte`);
  expect(places(await agent.stop())).toEqual(held);
});

test("a project that has only TypeScript's native preview is checked with it", async () => {
  const files = { ...APP, "package.json": { devDependencies: { "@typescript/native-preview": "*" } } };
  const { space, agent } = typedProject(undefined, files);
  // TypeScript 7 is the same program under its final name.
  space.link("typescript70", "@typescript/native-preview");
  const answer = await agent.edit("src/math.ts", "n: number", "n: number, by: number");
  expect(places(answer)).toEqual(["src/main.ts:2"]);
  expect(answer.context).not.toContain("Not type-checked");
});

test("Angular's templates are checked, and an error in code is told once, also in a test", async () => {
  const component = (name, template) => `import { Component } from "@angular/core";
@Component({ selector: "app-${name}", ${template} })
export class ${name} {
  size = 1;
}
`;
  const { space, agent } = typedProject("typescript6", {
    "package.json": { devDependencies: { "@angular/compiler-cli": "*" } },
    "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], experimentalDecorators: true }, { include: ["src"] }),
    "tsconfig.app.json": {
      extends: "./tsconfig.json",
      exclude: ["src/*.spec.ts"],
      angularCompilerOptions: { strictTemplates: true },
    },
    "src/card.ts": component("Card", 'templateUrl: "./card.html"'),
    "src/card.html": "{{ old }}\n{{ size }}\n",
    "src/tag.ts": component("Tag", 'template: "{{ size }}"'),
  });
  for (const name of ["core", "compiler", "compiler-cli"]) space.link(`@angular/${name}`);
  await agent.edit("src/card.html", "size", "size.length");
  expect(places(await agent.stop())).toEqual(["src/card.html:2"]);
  await agent.edit("src/card.html", "size.length", "size");
  await agent.edit("src/tag.ts", "size = 1", "width = 1");
  expect(places(await agent.stop())).toEqual(["src/tag.ts:2"]);
  await agent.edit("src/tag.ts", "width = 1", "size: () => string = () => 1 as 1 | 2");
  await agent.write("src/tag.spec.ts", 'export const one: 1 = "";\n');
  expect(places(await agent.stop())).toEqual(["src/tag.spec.ts:1", "src/tag.ts:4"]);
}, 120_000);

test.for([
  ["react-router", 'export * from "./+types/about";', "react-router typegen"],
  ["nuxt", "export const count = useCount();", "nuxt prepare"],
  ["nuxt", 'export const count: number = "";', undefined],
  ["next", "export const count = useCount();", undefined],
])("with %s, `%s` is told once with the command that may mend it", async ([name, code, generator]) => {
  const { agent } = typedProject("typescript6", { ...APP, [`node_modules/${name}/package.json`]: {} });
  const named = async (file) => (await agent.write(file, code)).context.match(/run `(.*)`/)?.[1];
  expect([await named("src/a.ts"), await named("src/b.ts")]).toEqual([generator, undefined]);
});

test("a framework's generated types hold the agent for a wrong page, but not for one that has moved", async () => {
  const { agent } = typedProject("typescript6", {
    ".gitignore": "node_modules\n.next\n",
    "tsconfig.json": tsconfig({}, { include: ["app", ".next/types/**/*.ts"] }),
    ".next/types/routes.d.ts":
      'type AppRoutes = "/a" | "/b";\ntype PageProps<Route extends AppRoutes> = Route;\n',
    ".next/types/validator.ts": 'import page from "../../app/a/page";\nexport const text: string = page();\n',
    "node_modules/next/package.json": {},
    "app/a/page.ts": 'export default () => "a";\n',
  });
  expect(places(await agent.edit("app/a/page.ts", '"a"', "1"))).toEqual([".next/types/validator.ts:2"]);
  await agent.shell("mv app/a app/c");
  expect((await agent.stop()).silent).toBe(true);
  const { context } = await agent.write("app/c/page.ts", 'export type Props = PageProps<"/c">;\n');
  expect(context).toContain("run `next typegen`");
});
