/** The process behind a floor's mod. It does only the tool's own work, for each event on standard input. */
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { format } from "prettier";
import { formatInSections } from "../../../hooks/lib/checks/format/sections.ts";
import { compiler } from "./compiler.ts";

export interface Edit {
  file_path: string;
  old_string: string;
  new_string: string;
}

async function prettier({ file_path: filepath }: Edit): Promise<string> {
  writeFileSync(filepath, await formatInSections(format, readFileSync(filepath, "utf8"), { filepath }, ""));
  return "";
}

/** Each returns what the model is told of an edit. */
const TOOLS = {
  nothing: () => () => "",
  prettier: () => prettier,
  compiler,
};

export type Tool = keyof typeof TOOLS;

const work = await TOOLS[process.argv[2] as Tool]();
for await (const line of createInterface(process.stdin)) {
  const { tool_name, tool_input } = JSON.parse(line) as { tool_name?: string; tool_input: Edit };
  console.log(JSON.stringify(tool_name === "Edit" ? await work(tool_input) : ""));
}
