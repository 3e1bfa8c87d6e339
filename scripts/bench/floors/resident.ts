/** The process behind a floor's mod. It does only the tool's own work, for each event on standard input. */
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { format } from "prettier";
import { compiler } from "./compiler.ts";

export interface Edit {
  file_path: string;
  old_string: string;
  new_string: string;
}

const formatting =
  (runs: number) =>
  () =>
  async ({ file_path: filepath }: Edit): Promise<string> => {
    let text = readFileSync(filepath, "utf8");
    for (let run = 0; run < runs; run++) text = await format(text, { filepath });
    writeFileSync(filepath, text);
    return "";
  };

/** Each returns what the model is told of an edit. */
const TOOLS = {
  nothing: () => () => "",
  prettier: formatting(1),
  "prettier twice": formatting(2),
  compiler,
};

export type Tool = keyof typeof TOOLS;

const work = await TOOLS[process.argv[2] as Tool]();
for await (const line of createInterface(process.stdin)) {
  const { tool_name, tool_input } = JSON.parse(line) as { tool_name?: string; tool_input: Edit };
  console.log(JSON.stringify(tool_name === "Edit" ? await work(tool_input) : ""));
}
