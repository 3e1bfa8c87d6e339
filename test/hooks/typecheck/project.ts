import { agentIn } from "../../support/agent.ts";
import { fire } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

export const COMPILERS = ["typescript5", "typescript6", "typescript70", "typescript"];

// A small library keeps each cold start short.
export const OPTIONS = {
  strict: true,
  target: "es2020",
  lib: ["es5"],
  module: "esnext",
  moduleResolution: "bundler",
  types: [],
  skipLibCheck: true,
};

export const tsconfig = (options = {}, more = {}) => ({
  compilerOptions: { ...OPTIONS, ...options },
  ...more,
});

export const APP = {
  "tsconfig.json": tsconfig({}, { include: ["src"] }),
  "src/math.ts": "export function double(n: number) {\n  return n * 2;\n}\n",
  "src/main.ts": 'import { double } from "./math";\nexport const four = double(2);\n',
  "src/old.ts": 'export const first = 1;\nexport const stale: number = "old";\n',
};

/** A committed project with its own TypeScript, and an agent whose events go to the built hook. */
export function typedProject(
  compiler,
  files: object = APP,
  { env = {}, hooks = ["typecheck"] as any, git = true } = {},
) {
  const patient = { ".claude/hookpack.json": { typecheck: { budgetMs: 60_000 } } };
  const space = workspace({ ".gitignore": "node_modules\n", ...patient, ...files }, { git });
  if (compiler) space.link(compiler, "typescript");
  const join = (options = {}) => agentIn(space, (payload) => fire(space, hooks, payload, { env }), options);
  return { space, join, agent: join() };
}

/** Each listed error as `file:line code`. */
export function errorsIn({ context, reason, notice }) {
  if (notice) throw new Error(notice);
  return [...(context ?? reason ?? "").matchAll(/^(\S+:\d+):\d+ (TS\d+)/gm)].map(
    ([, place, code]) => `${place} ${code}`,
  );
}
