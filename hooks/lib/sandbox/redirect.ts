/**
 * The client validates an edit against the original path before any hook runs, so a redirect cannot be
 * hidden. Only a first Write and a Read are rewritten; for the rest the model is sent to the copy.
 */
import { existsSync, statSync } from "node:fs";
import type { FinishedCall, HookEvent, ToolCall } from "../api/events.ts";
import { deny, type OutcomeOf, tellModel } from "../api/outcomes.ts";
import { isOverlayPath, originalPath } from "../project/overlay.ts";
import { displayPath, isInside } from "../system/paths.ts";
import { listSome } from "../system/text.ts";
import { coverageOf } from "./coverage.ts";
import { judgeByRules } from "./permission-rules.ts";
import { changedCopies, ensureCopy, isChanged, recordBase, sandboxFile } from "./store.ts";

export interface Sandbox {
  project: string;
  patterns: string[];
}

type FileCall = Extract<ToolCall, { kind: "read" | "write" | "edit" | "notebook" }>;
type Answer = OutcomeOf<"PreToolUse"> | undefined;

export function routeFileCall({ cwd }: HookEvent, call: FileCall, { project, patterns }: Sandbox): Answer {
  const reads = call.kind === "read";
  const place = coverageOf(project, patterns, call.path);
  if (place.kind === "free") return undefined;
  if (place.kind === "forbidden") {
    return reads && !isOverlayPath(project, call.path) ? undefined : deny(place.reason);
  }
  const file = sandboxFile(project, place.name);
  if (reads && place.kind === "original" && !isChanged(file)) return undefined;

  const ruling = judgeByRules({ project, cwd }, [file.real, originalPath(project, call.path)], !reads);
  if (ruling?.decision === "deny") return ruling;
  const makesCopy = call.kind === "write" && !existsSync(file.copy);
  if (makesCopy) recordBase(project, file);
  else ensureCopy(project, file);

  if (place.kind === "copy") return ruling;
  if (!reads && !makesCopy) {
    return deny(
      `The real ${file.name} stays untouched. Read its copy, then make this change there: ${file.copy}`,
    );
  }
  const context = `This used the sandbox copy of ${file.name}. Read and edit that from now on: ${file.copy}`;
  return { ...ruling, redirectTo: file.copy, context };
}

/** Names the changed copies that a look at the real `paths` does not see. */
export function missedCopies(paths: string[], { project }: Sandbox): { context: string } | undefined {
  const searched = paths.filter((path) => !isOverlayPath(project, path));
  if (searched.length === 0) return undefined;
  const missed = changedCopies(project).filter(({ real }) => searched.some((path) => isInside(path, real)));
  if (missed.length === 0) return undefined;
  const copies = missed.map(({ copy }) => displayPath(project, copy));
  return tellModel(`This saw only the real files. It missed your changes in ${listSome(copies, 10)}.`);
}

/** An edit that needs text or a file that only the copy has fails before PreToolUse. */
export function explainFailedEdits(calls: FinishedCall[], { project, patterns }: Sandbox): string[] {
  return calls.flatMap((call) => {
    if (!("path" in call)) return [];
    const place = coverageOf(project, patterns, call.path);
    if (place.kind !== "original" && place.kind !== "copy") return [];
    const file = sandboxFile(project, place.name);
    if (call.response.includes("[sandbox]")) return [];
    if (place.kind === "original") {
      return isChanged(file)
        ? `Your version of ${file.name} is its sandbox copy. Read and edit ${file.copy}`
        : [];
    }
    const awaitsCopy = !existsSync(file.copy) && statSync(file.real, { throwIfNoEntry: false })?.isFile();
    return awaitsCopy ? `Read ${file.copy} first: that makes the copy.` : [];
  });
}
