/** The warm answer equals a cold tsc's. For a longer run: PROOF_SEED=7 PROOF_STEPS=300. */
import { rmSync } from "node:fs";
import { relative } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { track } from "../../../hooks/lib/changes/track.ts";
import { decodeEvent } from "../../../hooks/lib/clients/decode.ts";
import { check, warm } from "../../../hooks/lib/checks/types/service.ts";
import { dropUnits } from "../../../hooks/lib/checks/types/units.ts";
import { agentIn } from "../../support/agent.ts";
import { inside } from "../../support/decide.ts";
import { node, withCommonFields } from "../../support/run.ts";
import { COMPILERS, tsconfig, typedProject } from "./project.ts";

const seed = Number(process.env.PROOF_SEED ?? 1);
const steps = Number(process.env.PROOF_STEPS ?? 20);
const MODULES = 4;

const CHOICES = {
  body: ["n * 2", "n + 1", "missing", "n.length"],
  type: ["number", "string"],
  value: ["1", '"one"', "other.value"],
  hidden: ["1", '"one"'],
  internal: ["1", '"one"'],
  member: ["A", "B"],
  extra: ["", "declare global { interface Shared { more: string } }", 'export * from "./m0";'],
};
const CLEAN = Object.fromEntries(Object.entries(CHOICES).map(([slot, [first]]) => [slot, first]));

/** Each module leans on the one before it in every way that a change can travel. */
function moduleText(index, { body, type, value, hidden, internal, member, extra }: any) {
  const uses = `import * as other from "./m${index - 1}";
other.take(other.value);
export const passed = other.passed;
const a: number = passed, b: number = new other.Box()["hidden"], c: number = other.internal;
const d = other.Kind.A, e: Shared = { size: 1 };`;
  return `${index > 0 ? uses : `export const passed = ${internal};`}
export function take(input: ${type}): void { const n = 1 as number; void (${body}); }
export const value = ${value};
export class Box { private hidden = ${hidden}; }
/** @internal */
export const internal = ${internal};
export const enum Kind { ${member} }
${extra}
`;
}

const step = fc.record({
  kind: fc.constantFrom(
    "edit",
    "edit",
    "edit",
    "edit",
    "edit",
    "reset",
    "delete",
    "move",
    "global",
    "config",
  ),
  index: fc.nat(MODULES - 1),
  slot: fc.constantFrom(...Object.keys(CHOICES)),
  pick: fc.nat(11),
});

test.for(COMPILERS)("%s", { timeout: 60_000 + steps * 3000 }, async (compiler) => {
  const modules = Array.from({ length: MODULES }, (_, index) => ({ path: `m${index}.ts`, slots: CLEAN }));
  const config = (strict) => JSON.stringify(tsconfig({ stripInternal: true, noUnusedParameters: !strict }));
  const { space } = typedProject(compiler, {
    "tsconfig.json": config(true),
    "global.d.ts": "interface Shared { size: number }\n",
    ...Object.fromEntries(modules.map(({ path, slots }, index) => [path, moduleText(index, slots)])),
  });
  onTestFinished(dropUnits);
  const context = { project: space.project, restartOnChange() {} };
  const question = { sessionId: "session-1" };
  const agent = agentIn(space, (payload) =>
    track(decodeEvent(withCommonFields(space, payload))!, space.project),
  );

  async function apply({ kind, index, slot, pick }) {
    const module = modules[index];
    if (kind === "global")
      return agent.write("global.d.ts", `interface Shared { size: ${CHOICES.type[pick % 2]} }\n`);
    if (kind === "config") return agent.write("tsconfig.json", config(pick % 3 > 0));
    if (kind === "delete" || kind === "move")
      await agent.shell("true", async () => rmSync(space.path(module.path), { force: true }));
    if (kind === "delete") return;
    if (kind === "move") module.path = module.path.includes("/") ? `m${index}.ts` : `m${index}/index.ts`;
    if (kind === "reset") module.slots = CLEAN;
    const others = CHOICES[slot].filter((choice) => choice !== module.slots[slot]);
    if (kind === "edit") module.slots = { ...module.slots, [slot]: others[pick % others.length] };
    const text = moduleText(index, module.slots);
    return agent.write(module.path, module.path.includes("/") ? text.replaceAll('"./', '"../') : text);
  }

  async function coldErrors() {
    const { stdout } = await node(space, [
      "node_modules/typescript/bin/tsc",
      "--noEmit",
      "--pretty",
      "false",
    ]);
    return [...stdout.matchAll(/^(\S+)\((\d+),(\d+)\): error (TS\d+)/gm)]
      .map((match) => match.slice(1).join(" "))
      .sort();
  }

  const answers = new Set();
  await inside(space, async () => {
    await agent.start();
    await warm(question, context);
    for (const each of fc.sample(step, { seed, numRuns: steps, unbiased: true })) {
      await apply(each);
      await agent.stop();
      const [cold, { findings }] = await Promise.all([coldErrors(), check(question, context)]);
      const found = findings.map(({ path, line, column, code }) =>
        [relative(space.project, path), line, column, code].join(" "),
      );
      expect(found.sort(), JSON.stringify(each)).toEqual(cold);
      answers.add(cold.join());
    }
  });
  expect(answers.size).toBeGreaterThan(steps / 4);
});
