/** The signs by which a project shows that it uses a formatter, a linter or a test runner. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../system/files.ts";
import { declaredPackages } from "../../project/package-manager.ts";

export interface ProjectTool {
  name: string;
  npmPackage?: string;
  /** The names of its config files. */
  configs: string[];
  isConfiguredIn: (folder: string) => boolean;
  /** The weaker sign: the folder lists it as a dependency. */
  isDeclaredIn?: (folder: string) => boolean;
}

const SCRIPT_KINDS = ["js", "mjs", "cjs", "ts", "mts", "cts"];

export function scriptNames(stem: string): string[] {
  return SCRIPT_KINDS.map((kind) => `${stem}.${kind}`);
}

export function firstPresent(folder: string, names: string[]): string | undefined {
  return names.map((name) => join(folder, name)).find((file) => existsSync(file));
}

export function dependsOn(folder: string, npmPackage: string): boolean {
  return declaredPackages(folder).includes(npmPackage);
}

export function npmTool(name: string, npmPackage: string, configs: string[]): Required<ProjectTool> {
  return {
    name,
    npmPackage,
    configs,
    isConfiguredIn: (folder) => firstPresent(folder, configs) !== undefined,
    isDeclaredIn: (folder) => dependsOn(folder, npmPackage),
  };
}

const BIOME_CONFIGS = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];

export const BIOME: Required<ProjectTool> = {
  ...npmTool("Biome", "@biomejs/biome", BIOME_CONFIGS),
  isConfiguredIn(folder) {
    const config = firstPresent(folder, BIOME_CONFIGS);
    // One that only keeps Biome out of a folder, as the wiki's does, is no sign that the project uses it.
    return config !== undefined && !/\[\s*"!\*\*"\s*\]/.test(readText(config) ?? "");
  },
};

const RUFF_OWN_CONFIGS = ["ruff.toml", ".ruff.toml"];
const PYTHON_SETUP = [
  "pyproject.toml",
  "requirements.txt",
  "requirements-dev.txt",
  ".pre-commit-config.yaml",
];

/** Whether a Python project's set-up files match, outside their comments. */
export function pythonSetupMatches(folder: string, pattern: RegExp): boolean {
  return [...PYTHON_SETUP, ...RUFF_OWN_CONFIGS].some((name) =>
    pattern.test(readText(join(folder, name))?.replace(/#.*/g, "") ?? ""),
  );
}

export function pythonTool(name: string, configs: string[]): ProjectTool {
  const section = new RegExp(`^\\s*\\[(?:tool\\.)?${name}\\b`, "m");
  return {
    name,
    configs,
    isConfiguredIn: (folder) =>
      firstPresent(folder, configs) !== undefined ||
      ["pyproject.toml", "setup.cfg"].some((file) => section.test(readText(join(folder, file)) ?? "")),
    isDeclaredIn: (folder) => pythonSetupMatches(folder, new RegExp(`(?<![\\w.])${name}(?![\\w-])`)),
  };
}

export const RUFF: ProjectTool = {
  name: "Ruff",
  configs: [...RUFF_OWN_CONFIGS, "pyproject.toml"],
  isConfiguredIn: (folder) =>
    firstPresent(folder, RUFF_OWN_CONFIGS) !== undefined || pythonSetupMatches(folder, /^\s*\[tool\.ruff\b/m),
  isDeclaredIn: (folder) => pythonSetupMatches(folder, /\bruff\b/),
};
