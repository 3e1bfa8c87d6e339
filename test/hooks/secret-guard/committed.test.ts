import { expect, test } from "vitest";
import { bash, before, read } from "../../../hooks/lib/testing/payloads.ts";
import hook from "../../../hooks/secret-guard.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

const verdict = async (space, call) => (await decide(space, hook, before(call))).decision ?? "pass";

test.for([
  ["pass", "src/__tests__/env/.env", "committed", "APP_URL=/api"],
  ["pass", "playground/html/.env.production", "committed", "APP_URL=/api"],
  ["deny", "examples/shop/.env", "untracked", "APP_URL=/api"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=/api\nDB_PASSWORD=hunter2"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=postgres://app:hunter2@db/app"],
  ["deny", "examples/shop/.env", "committed", "APP_URL=Zq7Lm2Xv9Rt4Bn8Kc3Wd6Hy1Fs5Jp0Ga"],
  ["deny", "examples/shop/.env", "committed", "KEY=abc123"],
  ["deny", "latest/.env", "committed", "APP_URL=/api"],
  ["deny", ".env", "committed", "APP_URL=/api"],
])("%s for %s, %s with %j", async ([expected, file, state, text]) => {
  // The project's own folder does not make its files samples.
  const space = workspace(state === "committed" ? { [file!]: text } : {}, { name: "playground" });
  space.write({ [file!]: text });
  expect(await verdict(space, read(space.path(file!)))).toBe(expected);
});

test.for([
  ["pass", "committed", "grep -r import ."],
  ["pass", "committed", "git grep localhost"],
  ["deny", "committed", "grep -r DB_ ."],
  ["deny", "committed", "grep -r abc ."],
  ["deny", "committed", "grep -r -A2 localhost ."],
  ["deny", "committed", "grep -ro 'hunter.*' ."],
  ["deny", "committed", "grep -rv import ."],
  ["deny", "untracked", "grep -r localhost ."],
])("%s for a search that meets a %s .env: %s", async ([expected, state, command]) => {
  const files = {
    ".env": "# For commands that import the app\nHOST=localhost\nDB_PASSWORD=hunter2024\nKEY=abc123\n",
  };
  const space = workspace(state === "committed" ? files : {});
  space.write(files);
  expect(await verdict(space, bash(command!))).toBe(expected);
});

test.for(["0x1E9377A2BA9EF27F", "9DC858229FC7DD38854AE2D88D81803C0EBFCD88", "field_5f8a1b2c3d4e5"])(
  "a public id under `key` leaves a settings file readable: %s",
  async (id) => {
    const space = workspace({ ".travis.yml": `key: ${id}\n` });
    expect(await verdict(space, read(space.path(".travis.yml")))).toBe("pass");
  },
);

test.for([
  ["deny", "src/application-local.yml", "*-local.yml", "Maple-Harbor-22"],
  ["deny", "cypress.env.json", "*.env.json", "Maple-Harbor-22"],
  ["deny", "app/local_settings.py", "local_*", "Maple-Harbor-22"],
  ["pass", "src/application-local.yml", "*-local.yml", "postgres"],
  ["pass", "src/application-local.yml", "*-local.yml", "shop_dev2"],
  ["pass", "appsettings.Local.json", "*.Local.json", "P@ssw0rd!"],
  ["pass", ".eslintcache", ".eslintcache", "Maple-Harbor-22"],
  ["pass", "app/local_settings.py", "local_*", "DEFAULT_PASSWORD"],
  ["pass", "src/application-local.yml", "other", "Maple-Harbor-22"],
  ["pass", "bin/appsettings.json", "bin/", "Maple-Harbor-22"],
])("%s for %s, where git ignores %s and the password is %s", async ([expected, file, ignored, password]) => {
  const space = workspace({ ".gitignore": ignored });
  space.write({ [file!]: `"password": "${password}"\n` });
  expect(await verdict(space, read(space.path(file!)))).toBe(expected);
  expect(await verdict(space, bash("grep -r password ."))).toBe(expected);
});
