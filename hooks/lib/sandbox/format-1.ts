/** 0.1.0 kept copies of single files in the project, at `.hookpack/sandbox/<name>`, each with a base. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { isDraft } from "../state/drafts.ts";
import { readText } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { toPosix } from "../system/paths.ts";
import { walk } from "../system/walk.ts";
import { readEntry } from "./entries.ts";
import { changedOn } from "./merge.ts";
import { saveDiscarded } from "./saved.ts";
import type { OpenSandbox } from "./store.ts";
import { update } from "./sync.ts";

/** Moves the waiting changes into the sandbox's tree. */
export function migrate(sandbox: OpenSandbox): void {
  const folder = join(sandbox.project, ".hookpack");
  const format = readText(join(folder, "sandbox-format"))?.trim();
  if (format === undefined) return;
  if (format !== "1") throw new Error(`This sandbox has format ${format}. Update hookpack to open it.`);
  const copies = join(folder, "sandbox");
  const changes = [...walk(copies)]
    .filter(({ kind, path }) => kind === "file" && !isDraft(path))
    .map(({ path }) => toPosix(relative(copies, path)))
    .filter((name) => !name.toLowerCase().split("/").includes(".git"))
    .map((name) => ({
      name: toPosix(relative(sandbox.root, join(sandbox.project, name))),
      after: readEntry(sandbox, copies, name)!,
      base: readEntry(sandbox, folder, `sandbox-base/${sha256(name)}`),
    }))
    // A copy that was only read is no change.
    .filter(({ after, base }) => !base?.bytes.equals(after.bytes) || (base.mode ^ after.mode) & 0o100);
  // An install of 0.1.0 in another scope may have gone on writing there. Such a copy is kept for `restore`.
  const taken = changedOn("tree", sandbox);
  const clashing = changes.filter(({ name }) => taken.includes(name));
  if (clashing.length > 0) saveDiscarded(sandbox, clashing);
  const free = changes.filter((change) => !clashing.includes(change));
  update(sandbox, free);
  for (const name of ["sandbox-format", "sandbox", "sandbox-base"])
    rmSync(join(folder, name), { recursive: true, force: true });
  if (existsSync(folder) && readdirSync(folder).every((name) => name === ".gitignore"))
    rmSync(folder, { recursive: true });
}
