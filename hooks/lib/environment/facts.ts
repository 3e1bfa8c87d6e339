/** What the project's own files say about it. */
import { basename, dirname, join, relative } from "node:path";
import { git } from "../system/git.ts";
import { readPackageJson } from "../project/package-manager.ts";
import { mainCheckout } from "../project/project.ts";
import { readToml } from "../system/toml.ts";
import { virtualEnvIn, virtualEnvPrograms } from "../project/virtual-env.ts";

/** The files that `projectIdentity` reads. */
export const MANIFESTS = ["package.json", "pyproject.toml", "Cargo.toml"];

async function readManifest(folder: string): Promise<Record<string, unknown> | undefined> {
  const npm = readPackageJson(folder);
  if (npm?.name) return npm;
  const python = await readToml(join(folder, "pyproject.toml"));
  return (
    python?.project ?? python?.tool?.poetry ?? (await readToml(join(folder, "Cargo.toml")))?.package ?? npm
  );
}

/** The name and version in the project's manifest. Without a name there, it is the folder's. */
export async function projectIdentity(project: string): Promise<{ name: string; version?: string }> {
  const { name, version } = (await readManifest(project)) ?? {};
  return {
    name: typeof name === "string" ? name : basename(mainCheckout(project)),
    version: typeof version === "string" ? version : undefined,
  };
}

/** The nearest virtual environment, unless one is active already or its programs came with the repository. */
export function trustedVirtualEnv(folders: string[]): string | undefined {
  const found = process.env.VIRTUAL_ENV ? undefined : folders.map(virtualEnvIn).find(Boolean);
  if (!found) return undefined;
  // A committed `venv/bin/git` would run in place of the command that the person approved.
  const parts = [join(found, "pyvenv.cfg"), virtualEnvPrograms(found)].map((part) =>
    relative(dirname(found), part),
  );
  const committed = git(dirname(found), ["ls-files", "--", ...parts]);
  return committed ? undefined : found;
}
