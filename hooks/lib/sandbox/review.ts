/** The person's commands: status, diff, apply, discard and restore. */
import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { commandLine } from "../system/command-line.ts";
import { paintDiff, unifiedDiff } from "../system/diff.ts";
import { removeAbandonedDrafts, writeUserFile } from "../state/drafts.ts";
import { UsageError } from "../system/errors.ts";
import { readBytes, sameBytes } from "../system/files.ts";
import type { CommandContext } from "../api/commands.ts";
import { withLock } from "../system/lock.ts";
import { originalPath } from "../project/overlay.ts";
import { isInside } from "../system/paths.ts";
import { projectState } from "../state/state.ts";
import { columns } from "../system/terminal.ts";
import { plural, suggestion } from "../system/text.ts";
import { restoreCopies, saveCopies } from "./discarded.ts";
import { type Plan, planApply, type Ready } from "./merge.ts";
import { allCopies, changedCopies, dropCopy, isChanged, type SandboxFile } from "./store.ts";

type Call = CommandContext<unknown>;

const EMPTY = "The sandbox holds no changes.";

function chosenFiles({ project, args }: Call): SandboxFile[] {
  const changed = changedCopies(project);
  if (args.length === 0) return changed;
  const base = isInside(project, process.cwd()) ? process.cwd() : project;
  const chosen = args.flatMap((arg) => {
    const under = (from: string): SandboxFile[] =>
      changed.filter(({ real }) => isInside(originalPath(project, resolve(from, arg)), real));
    // `status` prints names from the project's root, so those work in any folder.
    const files = [under(base), under(project)].find((found) => found.length > 0);
    const names = changed.map(({ name }) => name);
    if (!files) throw new UsageError(`The sandbox holds no change to ${arg}.${suggestion(arg, names)}`);
    return files;
  });
  return [...new Set(chosen)];
}

function plansFor(call: Call): Plan[] {
  return chosenFiles(call).map((file) => planApply(call.project, file, call.flags.force === true));
}

function table(plans: Plan[]): string {
  return columns(
    plans.map((plan) => [plan.state, plan.file.name + ("reason" in plan ? `: ${plan.reason}` : "")]),
  );
}

function summary(plan: Plan): object {
  return { path: plan.file.name, state: plan.state, reason: "reason" in plan ? plan.reason : undefined };
}

export function status(call: Call): void {
  const plans = plansFor(call);
  if (call.flags.json) call.print(JSON.stringify({ files: plans.map(summary) }, null, 2));
  else
    call.print(
      plans.length > 0 ? `${plural(plans.length, "change")} in the sandbox:\n${table(plans)}` : EMPTY,
    );
}

function patchOf(plan: Plan): string {
  const { name, real, base, copy } = plan.file;
  const notes = "reason" in plan ? [`Conflict in ${name}: ${plan.reason}\n`] : [];
  if (!statSync(copy, { throwIfNoEntry: false })?.isFile()) return notes.join("");
  const [before, after] = "reason" in plan ? [readBytes(base), readBytes(copy)!] : [plan.before, plan.after];
  if ("mode" in plan && before && plan.mode !== statSync(real).mode) {
    notes.push(`Mode of ${name} becomes ${(plan.mode & 0o777).toString(8)}\n`);
  }
  if (sameBytes(before, after)) return notes.join("");
  if ([before, after].some((bytes) => bytes && (bytes.includes(0) || !isUtf8(bytes)))) {
    return `${notes.join("")}Binary file ${name} differs\n`;
  }
  return notes.join("") + unifiedDiff([`a/${name}`, before], [`b/${name}`, after]);
}

export function diff(call: Call): void {
  const plans = plansFor(call);
  if (call.flags.json) {
    const files = plans.map((plan) => ({ ...summary(plan), diff: patchOf(plan) }));
    return call.print(JSON.stringify({ files }, null, 2));
  }
  call.print(plans.length > 0 ? paintDiff(plans.map(patchOf).join("")) : EMPTY);
}

/** So that a discard never takes a copy from under an apply. */
function oneAtATime<Result>(command: (call: Call) => Result): (call: Call) => Promise<Result> {
  return (call) => withLock(join(projectState(call.project, "sandbox"), "review"), async () => command(call));
}

/** Copies that were only read. */
function dropUntouched(project: string): void {
  for (const file of allCopies(project)) if (!isChanged(file)) dropCopy(project, file);
}

function applyChosen(call: Call): number {
  const { project, script, print } = call;
  const plans = plansFor(call);
  const conflicts = plans.filter((plan) => plan.state === "conflict");
  if (conflicts.length > 0) {
    print(`Nothing was applied, because of ${plural(conflicts.length, "conflict")}:\n${table(conflicts)}`);
    print("Make the two sides agree, name only the other files, or let the copy win with --force.");
    return 1;
  }
  const ready = plans as Ready[];
  const overwritten = ready.filter(
    ({ file, before }) => call.flags.force && before && planApply(project, file).state === "conflict",
  );
  if (overwritten.length > 0) {
    // Saved as a change to the new text, so that restoring and applying brings the old text back.
    const reversed = overwritten.map(({ file }) => ({ ...file, copy: file.real, base: file.copy }));
    const restore = commandLine(script, "restore", saveCopies(project, reversed));
    print(`To get the overwritten text back as a sandbox change: ${restore}`);
  }
  removeAbandonedDrafts(ready.flatMap(({ file }) => [file.real, file.copy]));
  for (const { file, before, after, mode, state } of ready) {
    if (!sameBytes(readBytes(file.real), before))
      throw new Error(`${file.name} changed just now. Apply again.`);
    // The copy goes only once the real file is whole, so an interrupted apply can be run again.
    if (state !== "same") writeUserFile(file.real, after, mode);
    dropCopy(project, file);
  }
  dropUntouched(project);
  print(ready.length > 0 ? `Applied ${plural(ready.length, "change")}:\n${table(ready)}` : EMPTY);
  return 0;
}

function discardChosen(call: Call): void {
  const { project, script, print } = call;
  const files = chosenFiles(call);
  const id = files.length > 0 && saveCopies(project, files);
  for (const file of files) dropCopy(project, file);
  dropUntouched(project);
  print(
    id
      ? `Discarded ${plural(files.length, "change")}. To undo: ${commandLine(script, "restore", id)}`
      : EMPTY,
  );
}

function restoreSaved({ project, args, print }: Call): void {
  print(`Back in the sandbox: ${restoreCopies(project, args[0]).join(", ")}`);
}

export const apply = oneAtATime(applyChosen);
export const discard = oneAtATime(discardChosen);
export const restore = oneAtATime(restoreSaved);
