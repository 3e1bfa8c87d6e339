import type { Lack, SetupContext } from "../../api/setup.ts";
import { lackingTools } from "../tools/lacks.ts";
import { type FormatContext, FORMATTERS } from "./format-file.ts";

export function lacks({ project, options }: SetupContext<FormatContext["options"]>): Lack[] {
  return Object.keys(options.commands).length > 0
    ? []
    : lackingTools(project, FORMATTERS, "formatter", "prettier");
}
