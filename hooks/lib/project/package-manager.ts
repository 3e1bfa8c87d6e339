import { existsSync } from "node:fs";
import { join } from "node:path";
import { readState } from "../state/state.ts";
import { shellQuote } from "../system/command-line.ts";
import { ancestors, foldersUpTo } from "../system/paths.ts";
import { isRecord } from "../system/records.ts";
import { repositoryRoot } from "./repository.ts";

const MANAGERS = {
  pnpm: { marks: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], addDev: "add -D" },
  yarn: { marks: ["yarn.lock", ".yarnrc.yml"], addDev: "add -D" },
  bun: { marks: ["bun.lock", "bun.lockb"], addDev: "add -d" },
  // Last, because one stray `npm install` leaves its lockfile beside the project's own.
  npm: { marks: ["package-lock.json", "npm-shrinkwrap.json"], addDev: "install -D" },
};

export type PackageManager = keyof typeof MANAGERS;

const NAMES = Object.keys(MANAGERS) as PackageManager[];

/** As the project wrote it, so nothing about a field's type is certain. */
export type PackageJson = Record<string, unknown>;

/** A folder's package.json. One that is not a JSON object counts as absent. */
export function readPackageJson(folder: string): PackageJson | undefined {
  const manifest = readState<unknown>(join(folder, "package.json"));
  return isRecord(manifest) ? manifest : undefined;
}

/** The names of the packages that a folder's package.json depends on, also for development. */
export function declaredPackages(folder: string): string[] {
  const { dependencies, devDependencies } = readPackageJson(folder) ?? {};
  return Object.keys(Object.assign({}, dependencies, devDependencies));
}

function declaredManager(folder: string): PackageManager | undefined {
  const { packageManager: pinned, devEngines } = readPackageJson(folder) ?? {};
  const [engine] = [(devEngines as { packageManager?: unknown } | undefined)?.packageManager].flat();
  const name = typeof pinned === "string" ? pinned.split("@")[0] : (engine as PackageJson | undefined)?.name;
  return NAMES.find((known) => known === name);
}

/** The manager that `folder`, or the nearest folder above it in its repository, declares or has locked. */
export function packageManager(folder: string): PackageManager {
  for (const candidate of ancestors(folder)) {
    const has = (name: string): boolean => existsSync(join(candidate, name));
    const found = declaredManager(candidate) ?? NAMES.find((name) => MANAGERS[name].marks.some(has));
    if (found) return found;
    if (has(".git")) break;
  }
  return "npm";
}

/** The shell command for a package.json script. Always with `run`: `bun test` is not the script. */
export function runScriptCommand(folder: string, script: string): string {
  return `${packageManager(folder)} run ${shellQuote(script)}`;
}

/** The shell command that adds development dependencies to the package in `folder`. */
export function addDevCommand(folder: string, ...packages: string[]): string {
  const manager = packageManager(folder);
  // pnpm refuses to add to a workspace's root unless told that this is meant.
  const atRoot = manager === "pnpm" && existsSync(join(folder, "pnpm-workspace.yaml")) ? " -w" : "";
  return `${manager} ${MANAGERS[manager].addDev}${atRoot} ${packages.map(shellQuote).join(" ")}`;
}

/** Whether the folder declares packages for Node, or locks some for uv, and none are installed. */
export function lacksDependencies(folder: string): boolean {
  const has = (name: string, place = folder): boolean => existsSync(join(place, name));
  if (has("uv.lock") && !has(".venv") && !process.env.UV_PROJECT_ENVIRONMENT) return true;
  const isInstalled = (place: string): boolean => has("node_modules", place) || has(".pnp.cjs", place);
  const declared = declaredPackages(folder);
  return declared.length > 0 && !foldersUpTo(repositoryRoot(folder) ?? folder, folder).some(isInstalled);
}
