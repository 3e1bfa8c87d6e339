import { expect, test } from "vitest";
import * as z from "zod/mini";
import { defineHook } from "../../../../hooks/lib/api/hook.ts";
import { tellModel } from "../../../../hooks/lib/api/outcomes.ts";
import { decide } from "../../../support/decide.ts";
import { sessionStart } from "../../../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../../support/workspace.ts";

const USER = "../.claude/hookpack.json";
const PROJECT = ".claude/hookpack.json";
const LOCAL = ".claude/hookpack.local.json";

const echo = defineHook({
  name: "echo-hook",
  options: {
    size: z._default(z.number(), 1),
    names: z._default(z.array(z.string()), []),
    address: z.optional(z.string()),
  },
  trust: { address: "personal" },
  on: { SessionStart: { timeout: 1, run: (_, { options }) => tellModel(JSON.stringify(options)) } },
});

async function seen(files, env = {}, cwd = ".") {
  const space = workspace(files, { git: false });
  const { context, notice } = await decide(space, echo, { ...sessionStart(), cwd: space.path(cwd) }, env);
  return { options: context && JSON.parse(context.replace("[echo-hook] ", "")), notice };
}

test("local beats project beats user, key by key", async () => {
  expect(
    await seen({
      [USER]: { "echo-hook": { size: 2, names: ["user"], address: "mine" } },
      [PROJECT]: { "echo-hook": { size: 3, names: ["project"] } },
      [LOCAL]: { "echo-hook": { size: 4 } },
    }),
  ).toEqual({ options: { size: 4, names: ["project"], address: "mine" }, notice: undefined });
});

test.for([
  ["a byte order mark", '\uFEFF{"echo-hook":{"size":2}}', 2],
  ["CRLF and tabs", '\r\n{\r\n\t"echo-hook": {"size": 2}\r\n}\r\n', 2],
  ["nothing", " \n", 1],
] as const)("a file with %s is read", async ([, text, size]) => {
  expect(await seen({ [PROJECT]: text })).toEqual({ options: { size, names: [] }, notice: undefined });
});

test.for([
  [{ size: "big" }, '"echo-hook.size" must be of type number'],
  [{ sise: 5 }, '"echo-hook.sise" is not an option. Did you mean "size"?'],
  [{ enabled: "no" }, '"echo-hook.enabled" must be true or false'],
  [{ address: "x" }, '"echo-hook.address" is personal'],
] as const)("%j is named and ignored, and other keys hold", async ([bad, message]) => {
  const { options, notice } = await seen({ [PROJECT]: { "echo-hook": { ...bad, names: ["kept"] } } });
  expect(options).toEqual({ size: 1, names: ["kept"] });
  expect(notice).toContain(`hookpack.json: ${message}`);
});

test.for([
  ['{\n"echo-hook": {"address": "s3cret",,}\n}', "not valid JSON at line 2"],
  ['{"echo-hook": s3cret}', "not valid JSON"],
  ['{"echo-hook": {"size": 2},\n"echo-hook": {}}', '"echo-hook" is written again at line 2'],
  ['{"echo-hook": {"names": ["s3cret"], "names": []}}', '"names" is written again'],
  ['{"names": ["s3cret"]}', `"names" is ignored. Write each option under its hook's name`],
  ['{"hooks": {"echo-hook": {"size": 2}}}', '"hooks" is ignored.'],
  ['{"echo-hook": ["s3cret"]}', "with keys among: enabled, size, names, address."],
  ['{"echo-hook": {"names": ["console\\.log"]}}', "a backslash must be doubled"],
  ["[]", "must hold a JSON object"],
  ['{"worker": {"memoryMb": 1}}', "only in your user options"],
  ['{"echo_hook": {}}', '"echo_hook" is not a hook. Did you mean "echo-hook"?'],
  ['{"echo-hook": false}', '"echo-hook" must be an object'],
])("%j leaves the hook on, with the cause", async ([text, cause]) => {
  const { options, notice } = await seen({ [LOCAL]: text });
  expect(options).toEqual({ size: 1, names: [] });
  expect(notice).toContain(cause);
  expect(notice).not.toContain("s3cret");
});

test("comments and trailing commas are read past", async () => {
  const text = '\uFEFF// ours\r\n{"echo-hook": {/* "size": 3, */ "names": ["a//b",], // why\r\n},}';
  expect(await seen({ [LOCAL]: text })).toMatchObject({
    options: { size: 1, names: ["a//b"] },
    notice: undefined,
  });
});

test("a hook is switched off by options or the environment, and on again by a later layer", async () => {
  const off = { "echo-hook": { enabled: false } };
  expect((await seen({ [PROJECT]: off })).options).toBeUndefined();
  expect((await seen({}, { HOOKPACK_DISABLE: "other, echo-hook" })).options).toBeUndefined();
  expect((await seen({ [PROJECT]: off, [LOCAL]: { "echo-hook": { enabled: true } } })).options).toBeDefined();
});

test("options hold in a worktree that the agent has entered", async () => {
  const { options } = await seen({ [LOCAL]: { "echo-hook": { size: 7 } } }, {}, ".claude/worktrees/w/src");
  expect(options.size).toBe(7);
});

test("a list keeps its good entries, unless they would displace a default", async () => {
  const space = workspace({ [PROJECT]: { lists: { added: ["a", 1, "b"], narrowed: [2, "!docs/"] } } });
  const list = (initial) => z._default(z.array(z.string()), initial);
  const lists = defineHook({
    name: "lists",
    options: { added: list([]), narrowed: list(["*"]) },
    on: { SessionStart: (_, { options }) => tellModel(JSON.stringify(options)) },
  });
  const { context, notice } = await decide(space, lists, sessionStart());
  expect(context).toBe('[lists] {"added":["a","b"],"narrowed":["*"]}');
  expect(notice).toMatch(/"lists.added" at 1\b.* That entry is ignored[^]*"lists.narrowed".* It is ignored/);
});
