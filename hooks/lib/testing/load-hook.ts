import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AnyHook } from "../api/hook.ts";
import type { Bundle } from "../runtime/start.ts";
import { inTempFolder } from "../system/temp-folder.ts";

/** Checks and builds a hook's source as an install does, for a test runner that cannot import TypeScript. */
export function loadHook(source: string | URL): AnyHook {
  const file = String(source).startsWith("file:") ? fileURLToPath(source) : resolve(String(source));
  const cli = join(import.meta.dirname, "../../../dist/hookpack.cjs");
  return inTempFolder("test", (folder) => {
    const args = [cli, "copy", file, folder];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: dirname(file), encoding: "utf8" });
    if (status !== 0) throw new Error(stderr?.trim() || `${file} could not be built.`);
    const { hooks } = createRequire(file)(join(folder, readdirSync(folder)[0]!)) as Bundle;
    return Object.values(hooks)[0]!();
  });
}
