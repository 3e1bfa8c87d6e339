/** Opens the sandbox for one of the person's commands, and finds the changes that its paths name. */
import { relative, resolve } from "node:path";
import type { CommandContext } from "../api/hook.ts";
import { UsageError } from "../system/errors.ts";
import { isFolder } from "../system/files.ts";
import { groupBy } from "../system/group-by.ts";
import { isInside, toPosix } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import { suggestion } from "../system/text.ts";
import { apply, discard, restore, undo } from "./change.ts";
import { isSame, namesUpFrom } from "./entries.ts";
import { isAsCopied } from "./ignored.ts";
import { mergeAll, type Plan, versionsOf } from "./merge.ts";
import { savedVersions } from "./saved.ts";
import { EMPTY, showDiff, showStatus, strandedNotes } from "./show.ts";
import { type OpenSandbox, sandboxOf, takeInterruption } from "./store.ts";
import { hasSandbox, waiting, withSandbox } from "./work.ts";

type Call = CommandContext<unknown>;
export type Review = Call & { sandbox: OpenSandbox; chosen: () => Plan[] };

const VERBS = { status: showStatus, diff: showDiff, apply, undo, discard, restore };

function chosenPlans(sandbox: OpenSandbox, args: string[]): Plan[] {
  const all = waiting(sandbox);
  if (args.length === 0) return all;
  const fold = (name: string): string => (process.platform === "win32" ? name.toLowerCase() : name);
  const byPlace = groupBy(all, ({ name }) => [...namesUpFrom(fold(name)), ""]);
  const chosen = args.flatMap((arg) => {
    // `status` prints names from the root, so those work in any folder.
    const paths = [process.cwd(), sandbox.root].map((from) => originalPath(resolve(from, arg)));
    for (const path of paths.filter((each) => isInside(sandbox.root, each))) {
      const name = toPosix(relative(sandbox.root, path));
      const below = byPlace.get(fold(name)) ?? [];
      if (below.length > 0) return below;
      // A file that git ignores is taken when it is named.
      const versions = versionsOf(sandbox, name);
      const base = isAsCopied("root", sandbox, name) ? versions.real : versions.base;
      const named = mergeAll(sandbox, [{ ...versions, base }])[0]!;
      if (!isSame(named.real, named.after) && !/(?:^|\/)\.git\//i.test(named.name)) return [named];
    }
    const names = all.map(({ name }) => name);
    if (isFolder(resolve(sandbox.tree, arg)))
      throw new UsageError(`No change waits in ${arg}. Files that git ignores must be named one by one.`);
    throw new UsageError(`The sandbox holds no change to ${arg}.${suggestion(arg, names)}`);
  });
  return [...new Map(chosen.map((plan) => [plan.name, plan])).values()];
}

export async function review(verb: keyof typeof VERBS, call: Call): Promise<number | void> {
  const sandbox = sandboxOf(call.project);
  if (!hasSandbox(sandbox)) {
    if (call.flags.json) return call.print(JSON.stringify({ files: [] }, null, 2));
    if (verb !== "undo" && verb !== "restore") return [EMPTY, ...strandedNotes()].forEach(call.print);
    // This throws if nothing is saved, before the project is copied for it.
    savedVersions(sandbox, verb === "undo" ? "applied" : "discarded", call.args[0]);
  }
  return withSandbox(sandbox, (open) => {
    const interruption = call.flags.json ? undefined : takeInterruption(sandbox);
    if (interruption) call.print(interruption.notice);
    // The rollback has undone the apply that the person meant. Going on would undo the one before it too.
    if (verb === "undo" && interruption?.verb === "apply") return undefined;
    return VERBS[verb]({ ...call, sandbox: open, chosen: () => chosenPlans(open, call.args) });
  });
}
