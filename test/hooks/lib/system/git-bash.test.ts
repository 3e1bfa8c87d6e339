import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { gitBash } from "../../../../hooks/lib/system/git-bash.ts";
import { runUserCommand } from "../../../../hooks/lib/system/user-command.ts";
import { inside } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";

test("Git Bash is found from git's folder, and WSL's bash is passed over", async () => {
  const space = workspace(
    { "System32/bash.exe": "", "Git/bin/bash.exe": "", "own/bash.exe": "" },
    { git: false },
  );
  const find = (folders, env = {}) =>
    inside(space, gitBash, { PATH: folders.map(space.path).join(delimiter), ...env });
  expect(await find(["System32", "Git/cmd"])).toBe(space.path("Git/bin/bash.exe"));
  const chosen = space.path("own/bash.exe");
  expect(await find(["Git/cmd"], { CLAUDE_CODE_GIT_BASH_PATH: chosen })).toBe(chosen);
  await expect(find(["System32"])).rejects.toThrow("Git Bash was not found");
});

test("a person's command keeps its backslashes, though Git Bash halves those in its arguments", async () => {
  const halving = String.raw`exec bash "$1" "$(printf %s "$2" | sed 's/\\\\/\\/g')"`;
  const space = workspace({ "bash.exe": `#!/bin/sh\n${halving}\n` }, { git: false });
  chmodSync(space.path("bash.exe"), 0o755);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  const run = () => runUserCommand(String.raw`printf %s 'a\\b'`, { cwd: space.project, limitMs: 60_000 });
  const { output } = await inside(space, run, { CLAUDE_CODE_GIT_BASH_PATH: space.path("bash.exe") });
  expect(output).toBe(String.raw`a\\b`);
});
