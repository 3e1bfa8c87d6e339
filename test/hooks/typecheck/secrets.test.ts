import { expect, test } from "vitest";
import { madeUp } from "../../support/credentials.ts";
import { storedText } from "../../support/stored.ts";
import { APP, errorsIn, typedProject } from "./project.ts";

test("errors that quote a token are told once, stay old if they were, and leave no token on disk", async () => {
  const old = `export const a: 1 = "${madeUp.github}";\n// more\n`;
  const { space, agent } = typedProject("typescript5", { ...APP, "src/keys.ts": old });
  await agent.start();
  const told = await agent.edit("src/keys.ts", "// more", `export const b: 2 = "${madeUp.stripe}";`);
  expect(errorsIn(told)).toEqual(["src/keys.ts:2 TS2322"]);
  expect(errorsIn(await agent.edit("src/keys.ts", "export const a", "\nexport const a"))).toEqual([]);
  for (const token of [madeUp.github, madeUp.stripe]) expect(storedText(space)).not.toContain(token);
});
