import { afterEach, expect, test, vi } from "vitest";
import { defineHook } from "../../../hooks/lib/api/hook.ts";
import { keepWorking } from "../../../hooks/lib/api/outcomes.ts";
import notify from "../../../hooks/notify.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { bash, before, event, prompt, stop, write } from "../../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../support/workspace.ts";

const notification = (notification_type) =>
  event("Notification", { notification_type, message: notification_type });
const permissionRequest = (call) => ({ ...before(call), hook_event_name: "PermissionRequest" });
const go = prompt("go");
const idle = notification("idle_prompt");
const busy = stop({ background_tasks: [{ id: "a" }] });
const gated = stop({ last_assistant_message: "too soon" });
const resumed = stop({ stop_hook_active: true });

const gate = defineHook({
  name: "gate",
  on: {
    Stop: {
      timeout: 5,
      run: ({ lastMessage }) => (lastMessage === "too soon" ? keepWorking("Go on.") : undefined),
    },
  },
});

afterEach(() => void vi.useRealTimers());

/** The bodies of the notices that a run of events brings. A number is a pause in seconds. */
async function noticesFor(steps, env = {}) {
  const space = workspace({}, { git: false });
  vi.useFakeTimers({ toFake: ["Date"] });
  const bodies: string[] = [];
  for (const step of steps) {
    if (typeof step === "number") vi.setSystemTime(Date.now() + step * 1000);
    else
      bodies.push(
        (await decide(space, [gate, notify], step, env)).terminal?.split(";")[3]?.slice(0, -2) ?? "",
      );
  }
  return bodies.filter(Boolean);
}

test.for([
  ["a long turn", [go, 10, stop()], ["done"]],
  ["a short turn", [go, 9, stop()], []],
  ["a short turn after a long one", [go, 60, stop(), go, 1, stop()], ["done"]],
  ["a turn of unknown length", [stop()], ["done"]],
  ["a subagent", [go, 60, stop({ agent_id: "a" }), event("SubagentStop", { agent_id: "a" })], []],
  ["background tasks", [go, 60, busy, 60, idle], []],
  ["the end of background tasks", [go, busy, 60, prompt("<task-notification>"), 1, stop()], ["done"]],
  ["a gate that sends the agent back", [go, 60, gated, 1, resumed], ["done"]],
  ["a gate in another process", [go, 60, stop(), 1, resumed, 1, resumed], ["done"]],
  ["a gate in another process, early on", [go, 1, stop(), 60, resumed], ["done"]],
  ["the reminder after an announced turn", [go, 60, stop(), 60, idle], ["done"]],
  ["a short turn that nobody came back to", [go, 1, stop(), 60, idle, 60, idle], ["idle_prompt"]],
  ["an API failure", [go, event("StopFailure", { error: "rate_limit" }), 60, idle], ["Failed: rate_limit"]],
  ["a prompt that is answered at once", [go, permissionRequest(bash("ls"))], []],
  ["a question from a server", [go, notification("elicitation_dialog")], ["elicitation_dialog"]],
  ["news that needs nobody", [notification("auth_success"), notification("elicitation_response")], []],
  [
    "prompts for permission",
    [bash("npm publish"), write("a.ts", "")].flatMap((call) => [
      permissionRequest(call),
      notification("permission_prompt"),
    ]),
    ["Needs your permission to run: npm publish", "Needs your permission to change a.ts"],
  ],
] as const)("%s", async ([, steps, expected]) => {
  expect(await noticesFor(steps)).toEqual(expected);
});

test.for([
  ["", "Done."],
  [
    "## Summary\n\n**All** tests pass.\n```ts\nconst a = 1;\n```\nSee src/**/*.ts",
    "Summary: All tests pass. See src/**/*.ts",
  ],
  [`The key is ${madeUp.anthropic}.`, "The key is [redacted]."],
  [`${"x ".repeat(94)}${madeUp.github}`, `${"x ".repeat(94)}[redacted]`],
  ["## Password\n\nTr0ub4dor&3", "Password: [redacted]"],
  ["Secrets:\n  password: Tr0ub4dor&3", "Secrets: password: [redacted]"],
  ["a\u0007\u001b]0;b\u009c", "a ]0,b"],
  ["y".repeat(1_000_000), `${"y".repeat(199)}…`],
])("the gist of message %#", async ([last_assistant_message, body]) => {
  expect(await noticesFor([stop({ last_assistant_message })])).toEqual([body]);
});

test.for([
  [{}, "\u001b]777;notify;project (main);done\u0007\u0007"],
  [{ LC_TERMINAL: "iTerm2" }, "\u001b]9;Agent in project (main): done\u0007\u0007"],
  [{ TERM: "xterm-kitty" }, "\u001b]99;i=1:d=0;project (main)\u0007\u001b]99;i=1:p=body;done\u0007\u0007"],
] as const)("over SSH, the terminal %j gets its own sequence", async ([terminal, sequence]) => {
  const env = { SSH_CONNECTION: "1", DISPLAY: ":0", ...terminal };
  expect((await decide(workspace(), notify, stop(), env)).terminal).toBe(sequence);
});

test("a worktree's notice names the project and the worktree's branch", async () => {
  const space = workspace();
  space.git("worktree", "add", "-b", "topic", ".claude/worktrees/w");
  const { terminal } = await decide(space, notify, stop({ cwd: space.path(".claude/worktrees/w") }));
  expect(terminal).toContain(";project (topic);");
});

test("a session that ends in mid-turn is announced only if the API failed last", async () => {
  const failure = JSON.stringify({
    type: "assistant",
    isApiErrorMessage: true,
    message: { content: [{ text: "429" }] },
  });
  const space = workspace({
    failed: `${failure}\n{"type":"system"}\n`,
    retried: `${failure}\n{"type":"user"}\n`,
  });
  const end = (file) => event("SessionEnd", { transcript_path: space.path(file) });
  expect(await noticesFor([go, end("retried"), end("missing"), end("failed"), end("failed")])).toEqual([
    "Failed: 429",
  ]);
});

test("notices go out without a state folder", async () => {
  expect(await noticesFor([go, stop()], { HOOKPACK_STATE_DIR: import.meta.filename })).toEqual(["done"]);
});

test("only the chosen occasions are announced", async () => {
  const space = workspace({ ".claude/hookpack.json": { notify: { occasions: ["permission"] } } });
  expect((await decide(space, notify, stop())).terminal).toBeUndefined();
  expect((await decide(space, notify, notification("permission_prompt"))).terminal).toContain(
    "permission_prompt",
  );
});
