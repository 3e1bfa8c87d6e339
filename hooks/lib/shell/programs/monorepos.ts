/** Turborepo, Nx and Lerna, which start a script in each package of a workspace. */
import type { Call, Handlers } from "../call.ts";
import { runInEach, workspaces } from "./packages.ts";
import { destroysByName, partsOf, saysDestroy } from "./verbs.ts";

type Task = [name: string, filters: string[]];

const PREVIEW = /^(?:-h|--(?:help|dry|dry-run|graph))(?:=|$)/;

/** A task that is no package's script may be defined elsewhere, and only its name is left to judge. */
function runTasks(call: Call, tasks: Task[], start = "."): void {
  const dashes = [...call.args, "--"].indexOf("--");
  if (call.args.slice(0, dashes).some((word) => PREVIEW.test(word))) return;
  const args = call.args.slice(dashes + 1);
  if (tasks.length === 0) destroysByName(call);
  for (const [name, filters] of tasks) {
    if (runInEach(call, workspaces(call, start, filters), name, args)) continue;
    // A package's name can say what the task destroys, as in `nx reset db`, but is never the verb.
    const nouns = saysDestroy(partsOf(name), filters) ? filters : [];
    destroysByName(call, [name, ...nouns, ...args]);
  }
}

/** An option of Nx takes several words, and may also be spelled `-t=a,b`. */
function listAfter(option: RegExp, args: string[]): string[] {
  const words = args.flatMap((word) => word.split(/(?<=^-[\w-]+)=|,/));
  const after = words.slice(words.findIndex((word) => option.test(word)) + 1 || Infinity);
  const end = after.findIndex((word) => word.startsWith("-"));
  return end < 0 ? after : after.slice(0, end);
}

export default {
  turbo(call) {
    const { operands, dashes, value, values } = call.parse("-F --filter --cwd");
    const names = operands.slice(/^(?:run|watch)$/.test(operands[0] ?? "") ? 1 : 0, dashes);
    const tasks = names.map((each): Task => {
      const [name, inPackage] = each.split("#").reverse();
      return [name!, inPackage ? [inPackage] : values("-F --filter")];
    });
    runTasks(call, tasks, value("--cwd"));
  },
  lerna(call) {
    const { operands, values } = call.parse("--scope --ignore --concurrency --npm-client --loglevel");
    const [verb, name, ...rest] = operands;
    if (verb !== "exec" || !name) runTasks(call, verb === "run" && name ? [[name, values("--scope")]] : []);
    else
      for (const { folder } of workspaces(call, ".", values("--scope")))
        call.script([name, ...rest].join(" "), { cwd: folder });
  },
  nx(call) {
    const [verb = "", operand = "."] = call.parse("-c --configuration").operands;
    if (verb === "run-many" || verb === "affected") {
      const projects = listAfter(/^(?:-p|--projects)$/, call.args);
      const tasks = listAfter(/^(?:-t|--targets?)$/, call.args).map((name): Task => [name, projects]);
      return runTasks(call, tasks);
    }
    const [project, target = ""] = verb === "run" ? operand.split(/:(.*)/) : [operand, verb];
    runTasks(call, [[target, [project!]]]);
  },
} satisfies Handlers;
