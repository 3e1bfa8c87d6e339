import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

const limitedTo = (timeout) => ({
  ...hook,
  on: { PreToolUse: { ...(hook.on.PreToolUse as object), timeout } },
});
const many = (folder) =>
  Object.fromEntries(Array.from({ length: 2100 }, (_, index) => [`${folder}/${index}`, "x"]));

test.runIf(process.platform === "linux")("the kernel's folders are judged without being copied", async () => {
  const space = workspace();
  for (const command of ["rm -rf /sys", "rm -rf /proc"]) expect(await verdict(space, command)).toBe("deny");
  const { decision, reason } = await decide(space, hook, before(bash("rm -rf /sys/devices")));
  expect(decision).toBe("ask");
  expect(reason).not.toContain("saved");
});

test("a long list is cut short and says so, and output does not hide the work behind it", async () => {
  const space = workspace();
  space.write({ ...many("a/dist"), "a/work": "x", ...many("b") });
  expect((await decide(space, hook, before(bash("rm -rf a")))).reason).toContain("1 untracked file: a/work");
  const { reason } = await decide(space, hook, before(bash("rm -rf b")));
  expect(reason).toContain("more than 2000 files");
  expect(reason).toMatch(/at least \d+ files could not be saved/i);
});

test.skipIf(process.platform === "win32")("a git that hangs is ended at the hook's time limit", async () => {
  const space = workspace();
  space.write({ a: "x", "../bin/git": "#!/bin/sh\nexec sleep 5\n" });
  chmodSync(space.path("../bin/git"), 0o755);
  const PATH = space.path("../bin") + delimiter + space.env.PATH;
  expect(await decide(space, limitedTo(0.5), before(bash("rm a")), { PATH })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("could not be checked"),
  });
});

test("a walk ends at the hook's time limit, which does not outlast the hook", async () => {
  const space = workspace(many("dist"), { git: false });
  const command = "find dist -delete";
  expect(await verdict(space, command)).toBe("pass");
  expect((await decide(space, limitedTo(0.001), before(bash(command)))).reason).toContain("no answer within");
  expect(await verdict(space, command)).toBe("pass");
});

test("many targets are cut short too, but not into a loss when they are kept safe, nor past a catastrophe", async () => {
  const space = workspace();
  space.write(many("b"));
  expect((await decide(space, hook, before(bash("rm b/*")))).reason).toContain("not counted");
  expect(await verdict(space, "git add -A && git commit -m x && rm b/*")).toBe("pass");
  expect(await verdict(space, "rm -rf b/* .git")).toBe("deny");
});
