import type { SetupProblem, SetupContext } from "../../api/setup.ts";
import { missingTools } from "../tools/setup-problems.ts";
import { type FormatContext, FORMATTERS } from "./format-file.ts";

export function setupProblems({ project, options }: SetupContext<FormatContext["options"]>): SetupProblem[] {
  return Object.keys(options.commands).length > 0
    ? []
    : missingTools(project, FORMATTERS, "formatter", "prettier");
}
