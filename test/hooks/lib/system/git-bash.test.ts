import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { gitBash } from "../../../../hooks/lib/system/git-bash.ts";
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
