import { existsSync } from "node:fs";
import { join } from "node:path";

const USUAL_NAMES = [".venv", "venv", ".env", "env"];

/** The Python virtual environment that stands directly in `folder`. */
export function virtualEnvIn(folder: string): string | undefined {
  return USUAL_NAMES.map((name) => join(folder, name)).find((path) => existsSync(join(path, "pyvenv.cfg")));
}

/** The folder that holds its programs. */
export function virtualEnvPrograms(virtualEnv: string): string {
  return join(virtualEnv, process.platform === "win32" ? "Scripts" : "bin");
}
