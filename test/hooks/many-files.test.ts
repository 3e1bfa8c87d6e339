import { expect, test } from "vitest";
import { bash, before } from "../../hooks/lib/testing/payloads.ts";
import protectFiles from "../../hooks/protect-files.ts";
import secretGuard from "../../hooks/secret-guard.ts";
import { decide } from "../support/decide.ts";
import { workspace } from "../support/workspace.ts";

const inEach = (count, files) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) =>
      Object.entries(files).map(([name, text]) => [`packages/p ${n}/${name}`, text]),
    ).flat(),
  );

test.for([
  ["pass", protectFiles, "sed -i s/a/b/ packages/*/*.ts packages/*/vendor/*"],
  ["deny", protectFiles, "sed -i s/a/b/ packages/*/*.ts zlast/client.ts"],
  ["ask", protectFiles, "sed -i s/a/b/ packages/*/vendor/* zlast/vendor/a.go"],
  ["pass", secretGuard, "grep -r PORT packages"],
  ["deny", secretGuard, "grep -r PORT ."],
  ["pass", secretGuard, "git grep API_KEY"],
  ["pass", secretGuard, "rg --hidden API_KEY packages"],
  ["deny", secretGuard, "rg --hidden API_KEY"],
] as const)("%s with as many git calls for 120 packages as for 2: %$", async ([verdict, hook, command]) => {
  const calls = [];
  for (const count of [2, 120]) {
    const space = workspace({
      ".gitattributes": "zlast/client.ts linguist-generated\n",
      ".gitignore": "packages/*/.env\nzlast/vendor\n",
      "zlast/client.ts": "a",
      "zlast/vendor/a.go": "a",
      ...inEach(count, { "a.ts": "a", "vendor/a.go": "a", ".env": "API_KEY=a", ".env.test": "PORT=1" }),
    });
    space.write({ "zlast/.env.test": "PORT=1", "zlast/.env": "API_KEY=a", "../trace": "" });
    space.env.GIT_TRACE = space.path("../trace");
    expect((await decide(space, hook, before(bash(command)))).decision ?? "pass", command).toBe(verdict);
    calls.push(space.read("../trace").match(/built-in/g)!.length);
  }
  expect(calls[1], command).toBe(calls[0]);
});
