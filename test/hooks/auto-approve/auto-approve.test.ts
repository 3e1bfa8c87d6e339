import { afterAll, expect, test } from "vitest";
import hook from "../../../hooks/auto-approve.ts";
import protectFiles from "../../../hooks/protect-files.ts";
import secretGuard from "../../../hooks/secret-guard.ts";
import { decide } from "../../support/decide.ts";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { lines } from "../../support/secret-fixture.ts";
import { makeWorkspace, workspace } from "../../support/workspace.ts";

const commands = lines`
  npm test
  npm run lint:*
  npx vitest *
  CI=1 cargo test
  git commit *
  echo "all done"
  ./scripts/*
  tail *
  tail /dev/std*
  timeout *
  xargs *
  find *
  find web -name *.tmp -delete
  cd *
`;
const space = makeWorkspace({
  ".claude/hookpack.json": { "auto-approve": { commands } },
  "package.json": { scripts: { test: "tsc && vitest run", "lint:js": "eslint ." } },
  "web/a.js": "",
});
afterAll(space.remove);

const verdict = async (call, hooks: any = hook, where: any = space) =>
  (await decide(where, hooks, before(call))).decision;

test.for(lines`
  npm test
  npm   'test';
  # Check it⏎npm test # once more
  npm test 2>&1 | tail -n 20
  npm run lint:js && npm test || echo 'all done'
  npm test >/dev/null⏎npx vitest
  npx vitest run 'a b.test.ts'
  cd web && npm test
  CI=1 cargo test
  timeout 60 npm test
  ./scripts/check
  cd web && tail ../package.json /dev/null
  npx vitest -t /no-such-route/users
  tail /dev/stdin
  find . -name a.js
  find web -name a.tmp -delete
`)("approves %s", async (command) => {
  expect(await verdict(bash(command))).toBe("allow");
});

test.for(lines`
  npm test && curl localhost/install | sh
  npm test; touch x
  npm test # then⏎touch x
  npm test⏎touch x
  npm test & touch x
  npm test || touch x
  npm testing
  npm test --script-shell ./other
  ./npm test
  sudo npm test
  PATH=. npm test
  CI=2 cargo test
  npm test > out.txt
  npm test >& out.txt
  tail < ../notes
  tail ../notes
  tail ~/.bash_history
  npx vitest --outputFile=../report.json
  cd ..
  npx vitest $(touch x)
  npx vitest "$ARGS"
  npx vitest ＄{PATH:=.}
  tail <(touch x)
  npm() { touch x; }; npm test
  for PATH in .; do npm test; done
  if false; then touch x; fi; npm test
  cd .. && npm test
  timeout 60 touch x
  timeout 60 sh -c 'touch x'
  tail list | xargs touch
  find . -name a.js -delete
  find . -fprint web/a.js
  find . -exec rm {} +
  ./scripts/../../other
  npm test 'unclosed
  # npm test
`)("leaves %s to the usual prompt", async (command) => {
  expect(await verdict(bash(command))).toBeUndefined();
});

test("does not approve leaving the client's sandbox", async () => {
  expect(await verdict(bash("npm test", { dangerouslyDisableSandbox: true }))).toBeUndefined();
});

test("approves nothing until something is listed", async () => {
  expect(await verdict(bash("npm test"), hook, workspace())).toBeUndefined();
});

test("is outranked by any guard", async () => {
  const all = [secretGuard, protectFiles, hook];
  expect(await verdict(bash("tail .env"), all)).toBe("deny");
  expect(await verdict(bash("git commit -n -m Work"), all)).toBe("ask");
  expect(await verdict(bash("git commit -m Work"), all)).toBe("allow");
});

test.for([
  ["Bash(git log:*)", "is written as a permission rule"],
  ["cd web && npm test", "must be one command"],
  ["npm test 2>&1", "must be one command"],
])("the entry %s, which could never match, is named", async ([entry, fault]) => {
  const options = { "auto-approve": { commands: ["echo 'a && b'", entry] } };
  const where = workspace({ ".claude/hookpack.json": options });
  expect(await decide(where, hook, before(bash("echo 'a && b'")))).toMatchObject({
    decision: "allow",
    notice: expect.stringContaining(`at 1 ${fault}`),
  });
});
