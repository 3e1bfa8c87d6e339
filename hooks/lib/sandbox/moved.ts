/** A sandbox is found by its project's path, so it has to follow a project that was renamed or moved. */
import { copyFileSync, existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { readText, writeAtomic } from "../system/files.ts";
import { removeTree } from "./entries.ts";
import { othersIn, sourcesIn } from "./listing.ts";
import { savedFolder } from "./saved.ts";
import { identityOf, manifestFile, readManifest, type Sandbox, strandedSandboxes } from "./store.ts";

/** The sandbox that this very folder had under a path that is gone. */
export function formerSandbox({ root, project }: Sandbox): Sandbox | undefined {
  const identity = identityOf(root);
  const former = strandedSandboxes().find(
    (each) =>
      identity && existsSync(each.tree) && ignoringErrors(() => readManifest(each).identity) === identity,
  );
  return former && { ...former, project: join(former.root, relative(root, project)) };
}

/** Until the tree has moved, this can be cut short and run again. */
export function takeOver(sandbox: Sandbox, former: Sandbox): void {
  for (const name of othersIn(former.tree, sourcesIn(former, former.tree))) {
    const file = join(former.tree, name, "objects/info/alternates");
    const objects = basename(name) === ".git" && readText(file);
    if (objects && objects.startsWith(join(former.root, "/")))
      writeAtomic(file, sandbox.root + objects.slice(former.root.length));
  }
  for (const kind of ["applied", "discarded"] as const)
    ignoringErrors(() => renameSync(savedFolder(former, kind), savedFolder(sandbox, kind)));
  for (const name of ["base", "packs", "held", "apply", "undo"])
    if (existsSync(join(former.records, name))) {
      removeTree(join(sandbox.records, name));
      renameSync(join(former.records, name), join(sandbox.records, name));
    }
  copyFileSync(manifestFile(former), manifestFile(sandbox));
  mkdirSync(dirname(sandbox.tree), { recursive: true });
  renameSync(former.tree, sandbox.tree);
  rmSync(former.records, { recursive: true });
  ignoringErrors(() => rmdirSync(dirname(former.tree)));
}
