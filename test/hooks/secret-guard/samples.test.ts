import { expect, test } from "vitest";
import { bash, before, read } from "../../../hooks/lib/testing/payloads.ts";
import hook from "../../../hooks/secret-guard.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

test.for([
  ["pass", "src/__tests__/env/.env", "committed", "APP_URL=/api"],
  ["pass", "playground/html/.env.production", "committed", "APP_URL=/api"],
  ["deny", "examples/shop/.env", "untracked", "APP_URL=/api"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=/api\nDB_PASSWORD=hunter2"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=postgres://app:hunter2@db/app"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=Zq7Lm2Xv9Rt4Bn8Kc3Wd6Hy1Fs5Jp0Ga"],
  ["deny", "latest/.env", "committed", "APP_URL=/api"],
  ["deny", ".env", "committed", "APP_URL=/api"],
])("%s for %s, %s with %j", async ([expected, file, state, text]) => {
  // The project's own folder does not make its files samples.
  const space = workspace(state === "committed" ? { [file!]: text } : {}, { name: "playground" });
  space.write({ [file!]: text });
  for (const call of [read(space.path(file!)), bash("grep -r APP_URL .")])
    expect((await decide(space, hook, before(call))).decision ?? "pass").toBe(expected);
});
