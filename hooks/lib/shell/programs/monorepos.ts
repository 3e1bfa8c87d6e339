/** Turborepo, Nx and Lerna, which start a script in each package of a workspace. */
import type { Call, Handlers } from "../call.ts";
import { runInEach, workspaces } from "./packages.ts";
import { destroysByName } from "./verbs.ts";

const PREVIEW = /^--(?:dry|dry-run|graph)(?:=|$)/;

/** A task that is no package's script may be defined elsewhere, and only its name is left to judge. */
function runTasks(call: Call, tasks: [name: string, filters: string[]][], start = "."): void {
  if (call.args.some((word) => PREVIEW.test(word))) return;
  const args = call.args.slice(call.args.indexOf("--") + 1 || Infinity);
  const ran = tasks.filter(([name, filters]) =>
    runInEach(call, workspaces(call, start, filters), name, args),
  );
  if (ran.length === 0) destroysByName(call);
}

export default {
  turbo(call) {
    const { operands, dashes, value, values } = call.parse("-F --filter --cwd");
    const names = operands.slice(/^(?:run|watch)$/.test(operands[0] ?? "") ? 1 : 0, dashes);
    const tasks = names.map((each): [string, string[]] => {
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
    // These options take several words, and may also be spelled `-t=a,b`.
    const words = call.args.flatMap((word) => word.split(/(?<=^-[\w-]+)=|,/));
    const listed = (option: RegExp): string[] => {
      const after = words.slice(words.findIndex((word) => option.test(word)) + 1 || Infinity);
      return after.slice(
        0,
        [...after, "-"].findIndex((word) => word.startsWith("-")),
      );
    };
    const [verb = "", project] = call.parse("-c --configuration").operands;
    const [owner, target = ""] = (verb === "run" ? (project ?? "") : `${project ?? "."}:${verb}`).split(
      /:(.*)/,
    );
    const isMany = verb === "run-many" || verb === "affected";
    const filters = isMany ? listed(/^(?:-p|--projects)$/) : [owner!];
    const targets = isMany ? listed(/^(?:-t|--targets?)$/) : [target];
    runTasks(
      call,
      targets.map((name) => [name, filters]),
    );
  },
} satisfies Handlers;
