import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { findProgram } from "../../system/find-program.ts";
import type { SetupProblem } from "../../api/setup.ts";
import { addDevCommand, packageManager } from "../../project/package-manager.ts";
import { findPackage, notInstalled, pythonProgram, toolsInUse } from "./find.ts";
import { type ProjectTool } from "./known.ts";

function isInstalled({ name, npmPackage }: ProjectTool, project: string): boolean {
  if (npmPackage) return findPackage(npmPackage, project) !== undefined;
  const program = pythonProgram(name.toLowerCase(), project, project);
  return isAbsolute(program) || findProgram(program) !== undefined;
}

/** For the install summary: the tools that the project's root names but lacks, or that it names none. */
export function missingTools(
  project: string,
  tools: ProjectTool[],
  kind: string,
  usual: string,
): SetupProblem[] {
  const uses = [...toolsInUse(tools, project, project)];
  if (uses.length === 0) {
    const fix = existsSync(join(project, "package.json")) ? addDevCommand(project, usual) : undefined;
    return [{ problem: `No ${kind} is set up at this project's root.`, fix }];
  }
  return uses
    .filter(({ tool }) => !isInstalled(tool, project))
    .map(({ tool, folder }) => ({
      problem: notInstalled(tool),
      fix:
        tool.npmPackage &&
        (tool.isDeclaredIn?.(folder)
          ? `${packageManager(folder)} install`
          : addDevCommand(folder, tool.npmPackage)),
    }));
}
