/** The end-to-end tests run twice: through the settings entries, and through the mod. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./workspace.ts";

export const throughMod = process.env.HOOKPACK_TEST_WAY === "mod";

const NAMES = ["hookpack", "hookpack-local", "hookpack-user"];
const MARK = "served ";

// The client reports no hook run where the mod answers, so this second mod reports it instead.
const SPY = `const sent = new Map();
const unread = new Map();
export function register(on) {
  on("process.send", ($, e, next) => {
    const event = /^{"kind":"event","args":\\["(\\w+)"/.exec(e.text)?.[1];
    if (event) sent.set(e.subject.pid, event);
    return next(e);
  });
  on("process.read", async ($, e, next) => {
    const piece = await next(e);
    const lines = ((unread.get(e.subject.pid) ?? "") + (piece.value?.text ?? "")).split("\\n");
    unread.set(e.subject.pid, lines.pop());
    for (const { result } of lines.map((line) => JSON.parse(line)))
      if (result) $.ui.log("${MARK}" + JSON.stringify({ ...result, pid: e.subject.pid, hook_event: sent.get(e.subject.pid) }));
    return piece;
  });
}`;

export function trust(space, folder = space.project) {
  const file = join(space.home, ".claude/.claude.json");
  const config = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const projects = { ...config.projects, [folder]: { hasTrustDialogAccepted: true } };
  writeFiles(space.home, { [file]: { ...config, projects } });
}

/** Whether a client that starts in `cwd` with these flags finds a mod of hookpack's, and work for it. */
export function findsMod(space, cwd, flags) {
  const installs = [
    [join(cwd, ".claude/skills/hookpack"), join(cwd, ".claude/settings.json")],
    [join(cwd, ".claude/skills/hookpack-local"), join(cwd, ".claude/settings.local.json")],
    [join(space.home, ".claude/skills/hookpack-user"), join(space.home, ".claude/settings.json")],
    ...flags.map((flag) => [join(flag, "hooks/mod.mjs"), join(flag, "hooks/hooks.json")]),
  ];
  // These two events have no matcher, so every session with a call has them.
  const hasWork = (file) => /set -- (UserPromptSubmit|PostToolBatch) /.test(readFileSync(file, "utf8"));
  return installs.some((files) => files.every(existsSync) && hasWork(files[1]));
}

/** The client's flags for the way that is being tested. */
export function flagsForWay(space, cwd) {
  if (!throughMod) {
    const enabledPlugins = Object.fromEntries(NAMES.map((name) => [`${name}@skills-dir`, false]));
    return ["--settings", JSON.stringify({ enabledPlugins })];
  }
  trust(space, cwd);
  const folder = join(space.root, "mod-spy");
  writeFiles(folder, {
    ".claude-plugin/plugin.json": { name: "mod-spy" },
    "hooks/hooks.json": { modules: ["./spy.mjs"] },
    "hooks/spy.mjs": SPY,
  });
  return ["--plugin-dir", folder];
}

/** An event of the client's output as a hook run, whichever way it was answered. */
export function asHookRun(event) {
  if (event.subtype === "hook_response") return [event];
  if (event.subtype !== "ui_log" || !event.text.startsWith(MARK)) return [];
  const { stdout = "", stderr = "", exitCode, ...run } = JSON.parse(event.text.slice(MARK.length));
  const outcome = exitCode === 0 ? "success" : "error";
  return [{ ...run, stdout, stderr, output: stdout + stderr, exit_code: exitCode, outcome, byMod: true }];
}
