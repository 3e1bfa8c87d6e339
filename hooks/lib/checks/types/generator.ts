import { dirname } from "node:path";
import { foldersUp, scriptsIn } from "../tools/find.ts";

const GENERATES = /\w[ :-](?:typegen|codegen|generate|types|prepare)\b/;

/** What a package script runs before `tsc` to write types, as in `react-router typegen && tsc`. */
export function generatorFor(project: string, path: string): string | undefined {
  for (const script of scriptsIn(...foldersUp(project, dirname(path))).split("\n")) {
    const [before, after] = script.split(/&& *tsc\b/);
    const step = after !== undefined && before!.split("&&").find((each) => GENERATES.test(each));
    if (step) return step.trim();
  }
}
