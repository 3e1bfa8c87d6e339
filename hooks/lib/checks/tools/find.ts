/** Which tools a project uses for a file, and where its own copies are. Nothing is ever downloaded. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { projectRepository } from "../../project/repository.ts";
import { declaredPackages, readPackageJson } from "../../project/package-manager.ts";
import { ancestors, realPath } from "../../system/paths.ts";
import { virtualEnvIn, virtualEnvPrograms } from "../../project/virtual-env.ts";
import type { ProjectTool } from "./known.ts";

export interface Use<Tool extends ProjectTool = ProjectTool> {
  tool: Tool;
  /** Where the project configures or declares the tool, and so where a person would run it. */
  folder: string;
}

/** The root of the project's repository, which may lie above the project's own. */
export const topFolder = (project: string): string => projectRepository(project) ?? project;

/** From `folder` up to the `topFolder`. */
export function foldersUp(project: string, folder: string): string[] {
  const top = topFolder(project);
  return ancestors(folder).filter((each) => each.length >= top.length);
}

/** The tools that govern `folder`, best first: a config before a dependency, then the nearer one. */
export function* toolsInUse<Tool extends ProjectTool>(
  tools: Tool[],
  project: string,
  start: string,
): Generator<Use<Tool>, undefined> {
  const folders = foldersUp(project, start);
  const unseen = new Set(tools);
  for (const sign of ["isConfiguredIn", "isDeclaredIn"] as const) {
    for (const folder of folders) {
      for (const tool of unseen) if (tool[sign]?.(folder) && unseen.delete(tool)) yield { tool, folder };
    }
  }
}

/** The package scripts in these folders, one a line. Their flags are part of the project's verdict. */
export function scriptsIn(...folders: string[]): string {
  return folders.flatMap((each) => Object.values(readPackageJson(each)?.scripts ?? {})).join("\n");
}

/** The copy of a package that code in `folder` would load. */
export function findPackage(name: string, folder: string): string | undefined {
  return ancestors(folder)
    .map((each) => join(each, "node_modules", name))
    .find((each) => existsSync(join(each, "package.json")));
}

export function notInstalled({ name }: ProjectTool): string {
  return `This project uses ${name}, but it is not installed.`;
}

export function requirePackage(tool: ProjectTool, folder: string): string {
  const found = findPackage(tool.npmPackage!, folder);
  if (!found) throw new Error(notInstalled(tool));
  return found;
}

/** The command that starts a package's program, with no shell and no shim. */
export function packageProgram(tool: ProjectTool, folder: string): string[] {
  const home = requirePackage(tool, folder);
  const { bin } = readPackageJson(home) ?? {};
  return [process.execPath, join(home, typeof bin === "string" ? bin : String(Object.values(bin ?? {})[0]))];
}

/** Biome's own launcher is a Node script that runs `ldd` first, which takes longer than Biome does. */
export function biomeProgram(tool: ProjectTool, folder: string): string[] {
  const home = realPath(requirePackage(tool, folder));
  const platform = `@biomejs/cli-${process.platform}-${process.arch}`;
  const [native, musl] = [platform, `${platform}-musl`].map((name) => findPackage(name, home));
  if (!native || musl || process.env.BIOME_BINARY) return packageProgram(tool, folder);
  return [join(native, process.platform === "win32" ? "biome.exe" : "biome")];
}

/** A Python tool in the project's virtual environment, else its name, for PATH to settle. */
export function pythonProgram(name: string, project: string, folder: string): string {
  const program = process.platform === "win32" ? `${name}.exe` : name;
  const environments = foldersUp(project, folder).flatMap((each) => virtualEnvIn(each) ?? []);
  return (
    environments.map((each) => join(virtualEnvPrograms(each), program)).find((each) => existsSync(each)) ??
    name
  );
}

/** The folder, and the workspace packages that it depends on, directly or not. */
export function withLinkedPackages(folder: string): string[] {
  const found = new Set([realPath(folder)]);
  for (const each of found) {
    for (const name of declaredPackages(each)) {
      const home = realPath(findPackage(name, each) ?? join(each, "node_modules"));
      if (!home.includes("node_modules")) found.add(home);
    }
  }
  return [...found];
}
