/** Describes an own hook, for which its source has to run. Everything else goes by the lock's description. */
import { sourceHash } from "../../../hooks/lib/project/own-sources.ts";
import { readText, statOf } from "../../../hooks/lib/system/files.ts";
import { displayPath, realPath } from "../../../hooks/lib/system/paths.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { describeHook } from "../../build/describe.ts";
import type { OwnHook } from "../../catalog.ts";
import { bundler } from "../installation/bundle-file.ts";
import { declarationFaults } from "./declaration.ts";
import { typeErrors } from "./type-check.ts";

/** Outside comments and strings, as far as one line shows. */
const EXIT = /^(?!\s*\*)(?:[^"'`/]|"[^"]*"|'[^']*'|\/(?![/*]))*?\bprocess\.exit\(/;

export async function readOwnHook(path: string, project: string): Promise<OwnHook> {
  if (!statOf(path)?.isFile()) throw new UsageError(`There is no file ${path}.`);
  const file = realPath(path);
  const shown = displayPath(realPath(project), file);
  const exit = readText(file)!
    .split("\n")
    .findIndex((line) => EXIT.test(line));
  if (exit >= 0)
    throw new Error(
      `${shown}:${exit + 1}: process.exit would end the other hooks too. Return an answer instead.`,
    );
  const { hooks, inputs } = await (await bundler()).loadDeclarations([file]);
  const faults = declarationFaults(hooks[0]).map((fault) => `${shown}: ${fault}`);
  const errors = faults.length > 0 ? faults : typeErrors(file, realPath(project));
  if (!errors)
    console.log(`The types in ${shown} were not checked: this project has no TypeScript 5 or later.`);
  else if (errors.length > 0) throw new Error(errors.join("\n"));
  const described = describeHook(hooks[0]!);
  return {
    ...described,
    // A session's start is when the person hears of a stale build, whatever the hook itself waits for.
    events: [...described.events, { event: "SessionStart", timeout: 5 }],
    file,
    inputs: Object.fromEntries([file, ...inputs.sort()].map((each) => [each, sourceHash(each)!])),
  };
}
