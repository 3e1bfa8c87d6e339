/** A sandbox is as large as its project, so it goes with the last install that uses it. */
import { join } from "node:path";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { stateRoot } from "../../../hooks/lib/state/state-root.ts";
import { readText } from "../../../hooks/lib/system/files.ts";
import { sandboxAround } from "../../../hooks/lib/system/sandbox-paths.ts";
import { entriesOf } from "../../../hooks/lib/system/walk.ts";
import { type Lock, readLock } from "./lock.ts";
import { type Place, places } from "./scopes.ts";

export const hasSandbox = (lock: Lock | undefined): boolean =>
  !!lock?.bundles.some(({ hooks }) => hooks.includes("sandbox"));

export async function closeSandboxes({ print }: Call, { scope, project }: Place): Promise<void> {
  // Run in a sandbox, an uninstall is only one more change that waits.
  if (scope !== "user" && sandboxAround(project)) return;
  const { sandboxOf } = await import("../../../hooks/lib/sandbox/store.ts");
  const { removeSandbox } = await import("../../../hooks/lib/sandbox/work.ts");
  const folder = join(stateRoot(), "sandboxes");
  const all = (): string[] =>
    entriesOf(folder).flatMap(({ name }) => readText(join(folder, name, "root")) ?? []);
  for (const each of scope === "user" ? all() : [project]) {
    const sandbox = sandboxOf(each);
    if (places(each).some(({ scripts }) => hasSandbox(readLock(scripts))) || (await removeSandbox(sandbox)))
      continue;
    print(
      `Work still waits in ${sandbox.tree}, so it was kept. To see it, run in ${each}: hookpack sandbox status`,
    );
  }
}
