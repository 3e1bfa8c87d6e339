import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { findProgram } from "../../system/find-program.ts";
import type { SetupProblem } from "../../api/hook.ts";
import { addDevCommand, packageManager } from "../../project/package-manager.ts";
import { projectFiles } from "../../project/project-files.ts";
import { findPackage, notInstalled, pythonProgram, toolsInUse } from "../tools/find.ts";
import { dependsOn, type ProjectTool } from "../tools/known.ts";

/** Each lints and formats, so advice to add another tool would be wrong. */
const ALL_IN_ONE = ["xo", "standard", "semistandard", "ts-standard"];

function isInstalled({ name, npmPackage }: ProjectTool, project: string, folder: string): boolean {
  if (npmPackage) return findPackage(npmPackage, folder) !== undefined;
  const program = pythonProgram(name.toLowerCase(), project, folder);
  return isAbsolute(program) || findProgram(program) !== undefined;
}

/** Adding a package that the project already lists could change its version. */
export function installCommand(folder: string, name: string): string {
  return dependsOn(folder, name) ? `${packageManager(folder)} install` : addDevCommand(folder, name);
}

/** For the install summary: the tools that the project names but lacks, or that it names none of a `wanted` kind. */
export function missingTools(
  project: string,
  tools: ProjectTool[],
  wanted?: { kind: string; usual: string },
): SetupProblem[] {
  const packages = (): string[] =>
    projectFiles(project)
      .filter((path) => /[\\/](?:package\.json|pyproject\.toml)$/.test(path))
      .map(dirname);
  const atRoot = [...toolsInUse(tools, project, project)];
  const found =
    atRoot.length > 0 ? atRoot : packages().flatMap((each) => [...toolsInUse(tools, project, each)]);
  const uses = [...new Map(found.map((use) => [use.tool, use])).values()];
  if (uses.length === 0 && wanted) {
    const other = ALL_IN_ONE.find((name) => dependsOn(project, name));
    if (other && wanted.kind !== "type checker")
      return [{ problem: `This project's ${wanted.kind} is ${other}, which only custom-checks can run.` }];
    const fix = existsSync(join(project, "package.json")) ? addDevCommand(project, wanted.usual) : undefined;
    return [{ problem: `No ${wanted.kind} is set up in this project.`, fix }];
  }
  return uses
    .filter(({ tool, folder }) => !isInstalled(tool, project, atRoot.length > 0 ? project : folder))
    .map(({ tool, folder }) => ({
      problem: notInstalled(tool),
      fix: tool.npmPackage && installCommand(folder, tool.npmPackage),
    }));
}
