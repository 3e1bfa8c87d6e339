/** A sandbox is as large as its project, so it goes with the last install that uses it. */
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { sandboxAround } from "../../../hooks/lib/system/sandbox-paths.ts";
import { type Lock, readLock } from "./lock.ts";
import { type Place, places } from "./scopes.ts";

export const hasSandbox = (lock: Lock | undefined): boolean =>
  !!lock?.bundles.some(({ hooks }) => hooks.includes("sandbox"));

export async function closeSandboxes({ print }: Call, { scope, project }: Place): Promise<void> {
  // Run in a sandbox, an uninstall is only one more change that waits.
  if (scope !== "user" && sandboxAround(project)) return;
  const { sandboxedRoots, sandboxOf } = await import("../../../hooks/lib/sandbox/store.ts");
  const { removeSandbox } = await import("../../../hooks/lib/sandbox/work.ts");
  for (const each of scope === "user" ? sandboxedRoots() : [project]) {
    const sandbox = sandboxOf(each);
    if (places(each).some(({ scripts }) => hasSandbox(readLock(scripts))) || (await removeSandbox(sandbox)))
      continue;
    print(
      `Work still waits in ${sandbox.tree}, so it was kept. To see it, run in ${each}: hookpack sandbox status`,
    );
  }
}
