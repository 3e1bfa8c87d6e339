import { dirname } from "node:path";
import type { Lack } from "../../api/setup.ts";
import { addDevCommand } from "../../project/package-manager.ts";
import { findTypeScript } from "./compiler.ts";
import { findConfigs } from "./configs.ts";

export function lacks(project: string): Lack[] {
  const configs = findConfigs(project);
  const found: Lack[] = [];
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
