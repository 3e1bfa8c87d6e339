import { dirname } from "node:path";
import type { SetupProblem } from "../../api/setup.ts";
import { addDevCommand } from "../../project/package-manager.ts";
import { findTypeScript } from "./compiler.ts";
import { findConfigs } from "./configs.ts";

export function setupProblems(project: string): SetupProblem[] {
  const configs = findConfigs(project);
  const found: SetupProblem[] = [];
  if (![project, ...configs.map(dirname)].some(findTypeScript)) {
    found.push({
      problem: "This project has no TypeScript installed.",
      fix: addDevCommand(project, "typescript"),
    });
  }
  if (configs.length === 0)
    found.push({ problem: "This project has no tsconfig.json, so no file is type-checked." });
  return found;
}
