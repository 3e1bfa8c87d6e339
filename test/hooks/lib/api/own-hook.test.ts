/** What a team's own hook can count on, written as its author would write it. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { allow, ask, defineHook, deny, rewrite, tellModel } from "hookpack";
import {
  after,
  bash,
  batch,
  before,
  decide,
  edit,
  event,
  prompt,
  read,
  stop,
  tool,
  write,
} from "hookpack/testing";
import { describe, expect, test } from "vitest";
import * as classic from "zod";
import * as z from "zod/mini";
import { decodeEvent, EVENT_NAMES } from "../../../../hooks/lib/clients/decode.ts";
import { encodeReply } from "../../../../hooks/lib/clients/encode.ts";
import { matcherMatches } from "../../../../hooks/lib/clients/matching.ts";
import { dispatch } from "../../../../hooks/lib/runtime/dispatch.ts";
import { joinRegistrations, registrationsOf } from "../../../../hooks/lib/runtime/handlers.ts";
import { mergeOutcomes } from "../../../../hooks/lib/runtime/merge.ts";
import { decide as decideAll, inside } from "../../../support/decide.ts";
import { withCommonFields } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const merge = (input) => tool("mcp__github__merge_pull_request", input);
const refusing = (filter, name = "own") =>
  defineHook({ name, on: { PreToolUse: { ...filter, run: () => deny("No.") } } });

test.for([
  merge({ base: "main" }),
  tool("WebFetch", { url: "https://example.com", prompt: "Read it" }),
  tool("Agent", { prompt: "Look around", subagent_type: "Explore" }),
  bash("ls", { description: "List" }),
])("a name and a handler are enough, and get the whole input of $tool", async (call) => {
  const hook = defineHook({
    name: "own",
    on: { PreToolUse: ({ call }) => tellModel(JSON.stringify([call.tool, call.input])) },
  });
  expect((await decide(hook, call)).context).toBe(`[own] ${JSON.stringify([call.tool, call.input])}`);
});

test("an MCP tool's result arrives as text", async () => {
  const hook = defineHook({ name: "own", on: { PostToolUse: ({ call }) => tellModel(call.response) } });
  const payload = after(merge({}), { tool_response: [{ type: "text", text: "Merged" }] });
  expect((await decide(hook, payload)).context).toBe("[own] Merged");
});

describe("choosing tools", () => {
  const calls = [
    bash("ls"),
    tool("PowerShell", { command: "ls" }),
    edit("a"),
    write("a"),
    merge({}),
    read("a"),
  ];

  test.for([
    [{ tools: ["shell"] }, "Bash PowerShell"],
    [{ tools: ["edit", "mcp__github__merge_*"] }, "Edit mcp__github__merge_pull_request"],
    [{ tools: ["mcp__git"] }, ""],
    [{ tools: ["Read"] }, "Read"],
    [{ matcher: "mcp__.*" }, "mcp__github__merge_pull_request"],
    [{ matcher: "Write,Edit" }, "Edit Write"],
    [{ matcher: "*" }, calls.map((call) => call.tool).join(" ")],
  ] as const)("%j means %s, to the runtime and to the client", async ([filter, expected]) => {
    const space = workspace({}, { git: false });
    const hook = refusing(filter);
    const refused = [];
    for (const call of calls)
      if ((await decide(hook, call, { workspace: space })).decision) refused.push(call.tool);
    expect(refused.join(" ")).toBe(expected);
    const { matcher } = registrationsOf(hook)[0];
    expect(calls.flatMap(({ tool }) => (matcherMatches(matcher, tool) ? tool : [])).join(" ")).toBe(expected);
  });

  test("a shared entry delivers each hook's tools and no others", () => {
    const hooks = [refusing({ tools: ["write"] }), refusing({ tools: ["mcp__*"], timeout: 90 })];
    const { matcher, timeout } = joinRegistrations(hooks.map((hook) => registrationsOf(hook)[0]));
    const names = ["Write", "TodoWrite", "mcp__a__b", "Bash"];
    expect(names.filter((name) => matcherMatches(matcher, name))).toEqual(["Write", "mcp__a__b"]);
    expect(timeout).toBe(90);
    const again = joinRegistrations([
      { event: "PreToolUse", matcher, timeout },
      ...registrationsOf(hooks[1]).slice(0, 1),
    ]);
    expect(again.matcher).toBe("^(?:Write)$|^(?:mcp__|.*-).*$");
  });

  test("a batch holds only the chosen calls, and is skipped without any", async () => {
    const hook = defineHook({
      name: "own",
      on: { PostToolBatch: { tools: ["shell"], run: ({ calls }) => tellModel(`${calls.length}`) } },
    });
    expect((await decide(hook, batch(bash("a"), read("b"), bash("c")))).context).toBe("[own] 2");
    expect((await decide(hook, batch(read("b")))).context).toBeUndefined();
  });
});

test.for([
  ["PostToolUse", after(edit("a")), undefined],
  ["PostToolBatch", after(edit("a")), "[own] PostToolBatch"],
  [undefined, after(edit("a")), "[own] PostToolBatch"],
  ["SubagentStop", event("SubagentStop"), undefined],
  ["Stop", event("SubagentStop"), "[own] SubagentStop"],
] as const)(
  "an entry for %s decides whether one event stands in for another (%#)",
  async ([wiredAs, payload, said]) => {
    const say = ({ name }) => ({ notice: name });
    const hook = defineHook({ name: "own", on: { PostToolBatch: say, Stop: say } });
    const space = workspace({}, { git: false });
    const decoded = decodeEvent(withCommonFields(space, payload));
    const results = await inside(space, () =>
      dispatch(decoded, [{ hook, script: [space.path("own")] }], { wiredAs }),
    );
    expect(mergeOutcomes(results).notice).toBe(said);
  },
);

test.for(EVENT_NAMES)("%s reaches a handler", async (name) => {
  expect(EVENT_NAMES).toHaveLength(35);
  const hook = defineHook({ name: "own", on: { [name]: (heard) => ({ notice: heard.name }) } });
  const payload = { ...before(bash("ls")), hook_event_name: name };
  expect((await decide(hook, payload, { workspace: workspace({}, { git: false }) })).notice).toBe(
    `[own] ${name}`,
  );
});

test("fields with no part of their own go to the client as they are", () => {
  const { stdout } = encodeReply("SessionStart", { reply: { sessionTitle: "Release" } });
  expect(JSON.parse(stdout).hookSpecificOutput).toEqual({
    hookEventName: "SessionStart",
    sessionTitle: "Release",
  });
  expect(encodeReply("WorktreeCreate", { reply: { worktreePath: "/trees/a" } }).stdout).toBe("/trees/a");
});

describe("rewriting a call", () => {
  const to = (command) => defineHook({ name: "rewriter", on: { PreToolUse: () => rewrite({ command }) } });
  const judge = (answer, word) =>
    defineHook({
      name: "judge",
      stage: "guard",
      on: {
        PreToolUse: {
          tools: ["shell"],
          run: ({ call }) => (call.command.includes(word) ? answer("So.") : undefined),
        },
      },
    });

  test("keeps the other fields", async () => {
    const payload = before(bash("npm i", { timeout: 5 }));
    const { stdout } = encodeReply("PreToolUse", await decide(to("pnpm i"), payload), payload);
    expect(JSON.parse(stdout).hookSpecificOutput.updatedInput).toEqual({ command: "pnpm i", timeout: 5 });
  });

  test.for([
    [deny, "new", { decision: "deny", input: undefined }],
    [ask, "new", { decision: "ask", input: { command: "new" } }],
    [allow, "old", { decision: undefined, input: { command: "new" } }],
    [deny, "old", { decision: "deny", input: undefined }],
  ] as const)("has the others judge what will run (%#)", async ([answer, word, expected]) => {
    expect(await decideAll(workspace(), [judge(answer, word), to("new")], before(bash("old")))).toMatchObject(
      expected,
    );
  });
});

test("hooks run by stage, see the decision so far, and share work", async () => {
  let runs = 0;
  const count = () => ++runs;
  const helper = defineHook({ name: "helper", on: { PreToolUse: () => tellModel("once") } });
  const at = (stage) =>
    defineHook({
      name: stage,
      stage,
      uses: [helper],
      on: {
        PreToolUse: (_, { decision, shared }) => ({ ...ask("?"), context: `${decision} ${shared(count)}` }),
      },
    });
  const { context } = await decideAll(workspace(), [at("report"), at("guard")], before(bash("ls")));
  expect(context).toBe("[guard] undefined 1\n[report] once\n[report] ask 1");
});

test("a helper's failure and its time are those of the hook that uses it", async () => {
  const failing = defineHook({ name: "failing", on: { Stop: () => Promise.reject(new Error("full")) } });
  const quiet = defineHook({ name: "quiet", on: { Stop() {} } });
  const seen = [];
  const hook = defineHook({
    name: "own",
    uses: [failing, quiet],
    on: { Stop() {} },
    observe: (_event, _context, results) => void seen.push(...results.map((result) => result.hook)),
  });
  expect((await decideAll(workspace(), [hook], stop())).notice).toBe("[own] Did not run on Stop: full");
  expect(seen).toEqual(["own", "own"]);
});

test("the code of a hook that is no guard can be redeemed", async () => {
  const hook = defineHook({ name: "own", on: { PreToolUse: () => ask("Sure?") } });
  expect(registrationsOf(hook).map((each) => each.event)).toContain("UserPromptSubmit");
  const setting = { workspace: workspace() };
  const call = before(merge({}), { permission_mode: "auto" });
  const [code] = /hp-\w+/.exec((await decide(hook, call, setting)).reason);
  await decide(hook, prompt(code), setting);
  expect((await decide(hook, call, setting)).decision).toBeUndefined();
});

describe.for([
  ["zod/mini", z._default(z.array(z.string()), ["yarn.lock"])],
  ["zod", classic.array(classic.string()).default(["yarn.lock"])],
] as const)("options from %s", ([, files]) => {
  const hook = defineHook({
    name: "own",
    options: { files },
    on: {
      PreToolUse: {
        tools: ["edit", "write"],
        run: ({ call }, { options }) =>
          options.files.includes(basename(call.path)) ? deny("No.") : undefined,
      },
    },
  });

  test("have defaults, and can be set", async () => {
    expect((await decide(hook, edit("web/yarn.lock"))).decision).toBe("deny");
    expect((await decide(hook, edit("web/yarn.lock"), { options: { files: [] } })).decision).toBeUndefined();
  });

  test("fail a test when they are wrong", async () => {
    await expect(decide(hook, edit("a"), { options: { files: 1 } })).rejects.toThrow("must be of type array");
  });
});

test("decide does not pass off a guard's crash as a denial, and restores the environment", async () => {
  const home = process.env.HOME;
  const crash = () => {
    throw new Error(`at ${basename(process.env.HOME)}`);
  };
  const hook = defineHook({ name: "own", stage: "guard", on: { PreToolUse: crash, Stop: crash } });
  const answers = await Promise.allSettled([decide(hook, bash("ls")), decide(hook, stop())]);
  expect(answers.map((each: any) => each.reason.message)).toEqual(["own: at home", "own: at home"]);
  expect(process.env.HOME).toBe(home);
});

test("decide runs a hook in the workspace's folder, and comes back", async () => {
  const [folder, space] = [process.cwd(), workspace({ "notes.txt": "Ours" })];
  const run = () => tellModel(`${readFileSync("notes.txt", "utf8")} ${process.env.CLAUDE_PROJECT_DIR}`);
  const hook = defineHook({ name: "own", on: { UserPromptSubmit: run } });
  expect((await decide(hook, prompt("Go"), { workspace: space })).context).toBe(
    `[own] Ours ${space.project}`,
  );
  expect(process.cwd()).toBe(folder);
});

describe("an answer that no type checker has seen", () => {
  const answering = (run) => decide(defineHook({ name: "own", on: { UserPromptSubmit: run } }), prompt("Go"));

  test.for([
    ["Stop it", "it returned a string. UserPromptSubmit takes deny(), tellModel(), tellPerson() or nothing."],
    [[deny("No.")], "it returned a list"],
    [deny, "it returned a function"],
    [{ decision: "block", reason: "No." }, 'it returned "block"'],
    [{ hookSpecificOutput: {} }, 'it returned "hookSpecificOutput"'],
    [rewrite({ prompt: "Other" }), "it returned rewrite()"],
    [{ context: { a: 1 } }, "the value for tellModel() must be of type string"],
  ] as [unknown, string][])("is a failure: $1", async ([answer, message]) => {
    await expect(answering(async () => answer)).rejects.toThrow(message);
  });

  test.for([false, null, { decision: undefined }])("may be %j, for nothing", async (answer) => {
    expect((await answering(() => answer)).decision).toBeUndefined();
  });

  test("may carry fields of the hook's own", async () => {
    expect((await answering(() => ({ ...deny("No."), rule: 1 }))).decision).toBe("deny");
  });

  test("a failed zx command is told without a stack", async () => {
    const { $ } = await import("zx");
    await expect(answering(() => $`echo Broken; exit 3`)).rejects.toThrow(/^own: exit code: 3[^]*Broken$/);
  });
});
