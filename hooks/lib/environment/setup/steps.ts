/** Which installs and commands are due in a checkout. This reads a few files, and starts no program. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageManager } from "../../project/package-manager.ts";
import { readText, statOf } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { type CheckoutRecord, checkoutRecord } from "./checkout-record.ts";

export interface Step {
  folder: string;
  command: string;
  /** For an install: its lockfile, and the files of which it writes one. Some install outside the project. */
  install?: { lockfile: string; marks: string[] };
}

/** The state of the lockfile and of the marks after the last install, which may have failed. */
interface Installed {
  lock?: string;
  markTime: number;
}

const PYTHON_MARKS = [".venv/pyvenv.cfg"];
const MANAGERS: { node?: string; lockfiles: string[]; command: string; marks?: string[] }[] = [
  {
    node: "npm",
    lockfiles: ["npm-shrinkwrap.json", "package-lock.json"],
    command: "npm ci --no-audit --no-fund",
    marks: ["node_modules/.package-lock.json"],
  },
  {
    node: "pnpm",
    lockfiles: ["pnpm-lock.yaml"],
    command: "pnpm install --frozen-lockfile",
    marks: ["node_modules/.modules.yaml"],
  },
  {
    node: "yarn",
    lockfiles: ["yarn.lock"],
    command: "yarn install --frozen-lockfile",
    marks: ["node_modules/.yarn-integrity", "node_modules/.yarn-state.yml", ".pnp.cjs"],
  },
  {
    node: "bun",
    lockfiles: ["bun.lock", "bun.lockb"],
    command: "bun install --frozen-lockfile",
    // Not node_modules itself, in which any tool may make a cache.
    marks: ["node_modules/.bin", "node_modules/.bun"],
  },
  // Without --inexact, uv removes the extras that the person has installed.
  { lockfiles: ["uv.lock"], command: "uv sync --frozen --inexact", marks: PYTHON_MARKS },
  { lockfiles: ["poetry.lock"], command: "poetry install --no-interaction", marks: PYTHON_MARKS },
  { lockfiles: ["Gemfile.lock"], command: "BUNDLE_FROZEN=true bundle install" },
  { lockfiles: ["Cargo.lock"], command: "cargo fetch --locked" },
  { lockfiles: ["go.sum"], command: "go mod download" },
];
/** A manager may write the lockfile a little after the packages. */
const SLACK_MS = 10_000;

function stateOf({ lockfile, marks }: NonNullable<Step["install"]>): Required<Installed> {
  const markTime = Math.max(0, ...marks.map((mark) => statOf(mark)?.mtimeMs ?? 0));
  return { lock: sha256(readText(lockfile) ?? ""), markTime };
}

const recordOf = (project: string, { folder, command }: Step): CheckoutRecord<Installed> =>
  checkoutRecord<Installed>(project, `${folder} ${command}`);

function installsIn(folder: string): Step[] {
  return MANAGERS.flatMap(({ node, lockfiles, command, marks = [] }) => {
    const lockfile = lockfiles.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (!lockfile || (node && node !== packageManager(folder))) return [];
    const isNewYarn = node === "yarn" && /^__metadata:/m.test(readText(lockfile) ?? "");
    const install = { lockfile, marks: marks.map((mark) => join(folder, mark)) };
    // A worktree often links to the main checkout's packages, which `npm ci` would delete through the link.
    if (install.marks.some((mark) => !isInside(realPath(folder), realPath(mark)))) return [];
    return { folder, command: isNewYarn ? "yarn install --immutable" : command, install };
  });
}

/** Packages that this hook did not install count as current if they are no older than the lockfile. */
function isDue(project: string, step: Step): boolean {
  const record = recordOf(project, step);
  const [last, now] = [record.get(), stateOf(step.install!)];
  if (last?.markTime === now.markTime) return last.lock !== now.lock;
  if (now.markTime + SLACK_MS < (statOf(step.install!.lockfile)?.mtimeMs ?? 0) || !now.markTime) return true;
  record.set(now);
  return false;
}

export function dueSteps(project: string, folders: string[], commands: string[]): Step[] {
  const installs = folders.flatMap(installsIn).filter((step) => isDue(project, step));
  const own = commands.map((command) => ({ folder: project, command }));
  return [...installs, ...own.filter((step) => installs.length > 0 || !recordOf(project, step).get()?.lock)];
}

/** A step stays due until its record has a `lock`. One of the team's commands has no lockfile, so any text does. */
export function recordStep(project: string, step: Step, hasPassed: boolean): void {
  const { lock, markTime } = step.install ? stateOf(step.install) : { lock: "none", markTime: 0 };
  recordOf(project, step).set({ lock: hasPassed ? lock : undefined, markTime });
}
