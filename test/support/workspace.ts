import { existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { workspace as plainWorkspace } from "../../hooks/lib/testing/workspace.ts";

export { writeFiles } from "../../hooks/lib/testing/workspace.ts";

export const repository = resolve(import.meta.dirname, "../..");

/** A throwaway home and project. The caller removes it; `workspace` does that for one test. */
export function makeWorkspace(files = {}, options = {}) {
  const space = plainWorkspace(files, options);
  return Object.assign(space, {
    /** Makes a package of test/tools, or else of the repository, the project's own. */
    link(installedName, as = installedName, folder = ".") {
      const source = ["test/tools", "."]
        .map((base) => join(repository, base, "node_modules", installedName))
        .find(existsSync);
      if (!source) throw new Error(`${installedName} is not installed: run npm run test:tools`);
      const target = resolve(space.project, folder, "node_modules", as);
      mkdirSync(dirname(target), { recursive: true });
      symlinkSync(realpathSync(source), target, "junction");
    },
  });
}

/** A project with `files` committed (local options aside), removed when the running test ends. Objects are written as JSON. */
export function workspace(files = {}, options = {}) {
  const space = makeWorkspace(files, options);
  onTestFinished(space.remove);
  return space;
}
