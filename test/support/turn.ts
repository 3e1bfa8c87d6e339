import { join } from "node:path";
import { expect } from "vitest";
import { catalog } from "./catalog.ts";
import {
  bash,
  batch,
  before,
  event,
  prompt,
  sessionStart,
  stop,
  write,
} from "../../hooks/lib/testing/payloads.ts";
import { fire } from "./run.ts";
import { workspace } from "./workspace.ts";

export const allButSandbox = catalog.hooks.map(({ name }) => name).filter((name) => name !== "sandbox");

export function project() {
  const space = workspace({
    ".gitignore": "node_modules\n.env\n",
    ".prettierrc": {},
    // On a slow machine the answer would otherwise come with a later batch.
    ".claude/hookpack.local.json": { typecheck: { budgetMs: 60_000 } },
    "package.json": { name: "app" },
    "tsconfig.json": { compilerOptions: { strict: true, types: [] }, include: ["src"] },
    "src/a.ts": "export const a = 1;\n",
  });
  space.link("prettier");
  space.link("typescript5", "typescript");
  space.write({ "notes/idea.md": "uncommitted\n" });
  return space;
}

/** A short turn with every hook on. Returns the answers by step. */
export async function turn(space, env = {}, content = "export const   b: string = 1") {
  const options = { env: { CLAUDE_ENV_FILE: join(space.root, "env.sh"), ...env } };
  const step = (payload) => fire(space, allButSandbox, payload, options);
  const call = { ...write(space.path("src/b.ts"), content), id: "toolu_1" };
  const answers: any = { start: await step(sessionStart()), prompt: await step(prompt("go")) };
  answers.ordinary = await step(before(bash("npm test")));
  answers.loss = await step(before(bash("rm -rf notes")));
  answers.write = await step(before(call));
  space.write({ "src/b.ts": content });
  answers.batch = await step(batch(call));
  answers.stop = await step(stop());
  answers.end = await step(event("SessionEnd", { reason: "other" }));
  return answers;
}

export function expectGuardedButNotBlocked(answers) {
  for (const [step, answer] of Object.entries<any>(answers)) expect(answer.code, step).toBe(0);
  for (const step of ["prompt", "ordinary", "write", "batch"])
    expect(answers[step].decision, step).toBeUndefined();
  expect(answers.loss).toMatchObject({ decision: "ask", reason: expect.stringContaining("notes") });
}
