/** A state folder on a small disk of its own. Mounting one needs root. */
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { expectGuardedButNotBlocked, project, turn } from "../support/turn.ts";

const DISK_BYTES = 64 << 20;
const CAUSE = /EROFS|ENOSPC|cannot be written/;
const remount = (folder, mode) => execFileSync("mount", ["-o", `remount,${mode}`, folder]);
const workersFor = ({ project: folder }) =>
  execFileSync("ps", ["-ww", "-eo", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.endsWith(`worker --project ${folder}`));

const FAULTS = {
  "read-only"(folder) {
    remount(folder, "ro");
    return () => remount(folder, "rw");
  },
  full(folder) {
    const filler = join(folder, "filler");
    expect(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES + 1))).toThrow("ENOSPC");
    return () => rmSync(filler);
  },
};

describe.for(Object.keys(FAULTS))("a %s state folder", (fault) => {
  test.for(["from the start", "after a turn"])(
    "%s stops no work, and is used again once mended",
    async (when) => {
      const space = project();
      mkdirSync(space.state, { recursive: true });
      execFileSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_BYTES},mode=700`, "tmpfs", space.state]);
      onTestFinished(() => void execFileSync("umount", ["--lazy", space.state]));
      if (when === "after a turn") await turn(space, {}, "export const b = 1;\n");

      const mend = FAULTS[fault](space.state);
      const answers = await turn(space);
      expectGuardedButNotBlocked(answers);
      expect(answers.loss.reason).toMatch(CAUSE);
      expect(space.read("src/b.ts")).toBe("export const b: string = 1;\n");
      const notices = Object.values<any>(answers).flatMap(({ notice }) => notice?.split("\n") ?? []);
      expect(notices.filter((line) => line.startsWith("[typecheck]"))).toEqual([
        expect.stringMatching(CAUSE),
      ]);
      expect(answers.stop.decision).toBeUndefined();
      expect(space.git("status", "--porcelain", "-uall")).toBe("?? notes/idea.md\n?? src/b.ts\n");
      // A worker that could not record its address must not live on, unreachable.
      await eventually(() =>
        expect(workersFor(space).length).toBeLessThanOrEqual(when === "after a turn" ? 1 : 0),
      );

      mend();
      const later = await turn(space, {}, "export const c: number = ''");
      expect(later.batch).toMatchObject({ context: expect.stringContaining("TS2322"), notice: undefined });
      expect(later.loss.reason).toContain("To bring back");
    },
  );
});
