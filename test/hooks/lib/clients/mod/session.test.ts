import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";

const hooks = {
  PreToolUse: [{ hooks: [{ type: "command", command: "set -- PreToolUse guard; start; exit 0" }] }],
};

/** A newly loaded mod, under a client whose clock stands still. */
async function loaded(attended, entrypoint, cwd = "/p") {
  vi.resetModules();
  vi.stubGlobal("install", { start: "start", isPlugin: false });
  const { entriesFor, onSettingsRead } = await import("../../../../../hooks/lib/clients/mod/session.ts");
  const gives = (value) => async () => value;
  const read = () => onSettingsRead($, {}, gives({ value: { hooks } }) as never);
  const $: any = {
    clock: { sleep: () => new Promise(() => {}) },
    env: { get: gives(entrypoint) },
    process: { hookEnv: gives({ CLAUDE_CODE_SESSION_ATTENDED: attended }), open: gives({}) },
    session: { version: gives({ version: "9.0.0" }), cwd: gives(cwd), id: gives("one"), info: gives({}) },
    settings: { read },
    ui: { log() {} },
    state: { get: gives({}) },
  };
  return { read, hearEvent: () => entriesFor($, "PreToolUse", "Bash") };
}

const HIDDEN = { value: { hooks: { PreToolUse: [] } } };

test("in a terminal the entries are hidden only once the client can notice it", async () => {
  const { read, hearEvent } = await loaded("1", "cli");
  const answer = read();
  expect(await Promise.race([answer, setImmediate("pending")])).toBe("pending");
  expect(await hearEvent()).toHaveLength(1);
  expect(await answer).toEqual(HIDDEN);
});

test.for([
  ["0", "cli"],
  ["1", "claude-vscode"],
])("elsewhere they are hidden at once (attended: %s, through %s)", async ([attended, entrypoint]) => {
  expect(await (await loaded(attended, entrypoint)).read()).toEqual(HIDDEN);
});

test.for(["C:\\app", "\\\\server\\app"])(
  "on Windows the entries stay, though any program seems to start: %s",
  async (cwd) => {
    const { read, hearEvent } = await loaded("0", "cli", cwd);
    expect(await read()).toEqual({ value: { hooks } });
    expect(await hearEvent()).toEqual([]);
  },
);
