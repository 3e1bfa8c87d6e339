/** Vitest global setup: packs the tarball and installs it once, for every end-to-end test. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export default function packOnce(project) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hookpack-packed-")));
  const npm = (cwd, ...args) =>
    execFileSync("npm", args, { cwd, stdio: "pipe", shell: process.platform === "win32" });
  // The test command has just built; building again would empty dist/ under running tests.
  npm(resolve(import.meta.dirname, "../.."), "pack", "--ignore-scripts", "--pack-destination", folder);
  const tarball = join(folder, readdirSync(folder)[0]!);
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  project.provide("tarball", tarball);
  project.provide("packedPackage", join(folder, "node_modules/hookpack"));
  return () => rmSync(folder, { recursive: true, force: true });
}
