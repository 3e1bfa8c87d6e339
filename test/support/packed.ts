import { join } from "node:path";
import { expect, inject } from "vitest";
import { node } from "./run.ts";

/** The `hookpack` command from the packed tarball. For test/e2e and test/system. */
export function packedHookpack(space, args, options = {}) {
  return node(space, [join(inject("packedPackage" as never), "dist/hookpack.cjs"), ...args], options);
}

export async function install(space, ...args) {
  const run = await packedHookpack(space, ["install", ...args]);
  expect(run, run.stderr).toMatchObject({ code: 0 });
  return run;
}
