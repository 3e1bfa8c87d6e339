/** `hookpack/checks/setup`: what a project lacks for a check to work. Only the CLI asks, so no install carries this. */
import { dirname } from "node:path";
import type { SetupProblem } from "../../api/hook.ts";
import { declaredPackages } from "../../project/package-manager.ts";
import { projectFiles } from "../../project/project-files.ts";
import { FORMATTERS } from "../format/format-file.ts";
import { LINTERS } from "../lint/linters.ts";
import { checkerUses, PYTHON_INPUT } from "../types/checker-uses.ts";
import { CHECKERS } from "../types/checkers.ts";
import { findTypeScript } from "../types/compiler.ts";
import { findConfigs } from "../types/configs.ts";
import { installCommand, missingTools } from "./missing-tools.ts";

const STYLE_RULES =
  /^(?:@stylistic\/|@antfu\/eslint-config|neostandard|eslint-config-(?:standard|airbnb)|eslint-plugin-format$)/;

/** The formatters that the project names but has not installed, or that it names none. */
export function formatProblems(project: string): SetupProblem[] {
  // There, the fixes of `lint` do the formatting.
  if (declaredPackages(project).some((name) => STYLE_RULES.test(name)))
    return missingTools(project, FORMATTERS);
  return missingTools(project, FORMATTERS, { kind: "formatter", usual: "prettier" });
}

/** The linters that the project names but has not installed, or that it names none. */
export function lintProblems(project: string): SetupProblem[] {
  return missingTools(project, LINTERS, { kind: "linter", usual: "oxlint" });
}

/** Whether the project lacks TypeScript or a tsconfig.json, or a Python project its checker. */
export function typeProblems(project: string): SetupProblem[] {
  const configs = findConfigs(project);
  if (configs.length === 0 && projectFiles(project).some((path) => PYTHON_INPUT.test(path))) {
    const python = CHECKERS.filter(({ isFramework }) => !isFramework);
    return missingTools(project, python, { kind: "type checker", usual: "pyright" });
  }
  if (configs.length === 0)
    return [{ problem: "This project has no tsconfig.json, so no file is type-checked." }];
  if ([project, ...configs.map(dirname)].some(findTypeScript) || checkerUses(project).length > 0) return [];
  return [
    { problem: "This project has no TypeScript installed.", fix: installCommand(project, "typescript") },
  ];
}
