import { existsSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { isAlive, signatureOf } from "../../../../hooks/lib/system/processes.ts";
import { inTempFolder } from "../../../../hooks/lib/system/temp-folder.ts";
import { runUserCommand } from "../../../../hooks/lib/system/user-command.ts";
import { workspace } from "../../../support/workspace.ts";

test.runIf(process.platform === "linux")(
  "a time-out ends a child in a process group of its own, also on a machine without ps",
  async () => {
    const space = workspace({}, { git: false });
    vi.stubEnv("PATH", space.project);
    onTestFinished(() => void vi.unstubAllEnvs());
    const options = { cwd: space.project, env: space.env, limitMs: 1500 };
    const { ending, output } = await runUserCommand("set -m; sleep 30 & echo $!; wait", options);
    expect(ending).toBe("timed out");
    const pid = Number.parseInt(output);
    expect(pid).toBeGreaterThan(0);
    const hasEnded = () => !isAlive(signatureOf(pid)) || signatureOf(pid).endsWith("ended");
    await vi.waitFor(() => expect(hasEnded()).toBe(true), 5000);
  },
);

test("a temporary folder lasts as long as the work, however that ends", async () => {
  const listeners = process.listenerCount("exit");
  const folders: string[] = [];
  const fail = (folder) => {
    writeFileSync(`${folder}/file`, "");
    folders.push(folder);
    throw new Error("no good");
  };
  expect(inTempFolder("test", (folder) => folders.push(folder))).toBe(1);
  expect(() => inTempFolder("test", fail)).toThrow("no good");
  await expect(inTempFolder("test", (folder) => Promise.resolve(folder).then(fail))).rejects.toThrow(
    "no good",
  );
  expect(folders.map(existsSync)).toEqual([false, false, false]);
  expect(process.listenerCount("exit")).toBe(listeners);
});

test("a user's command can open /dev/stderr, and the shortest one loses no output", async () => {
  const { project: cwd } = workspace({}, { git: false });
  const run = (command) => runUserCommand(command, { cwd, limitMs: 20_000 });
  expect(await run("echo a | tee /dev/stderr; sleep 0 & wait; echo b > /dev/stdout; exit 3")).toEqual({
    ending: "failed",
    output: "a\na\nb",
  });
  for (let round = 0; round < 40; round++) expect((await run("echo c")).output).toBe("c");
});
