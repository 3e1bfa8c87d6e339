/** Shell commands run on the real tree, so those that visibly write to it are stopped. */
import { existsSync, statSync } from "node:fs";
import { viaProject } from "../project/aliases.ts";
import { ask, deny, type OutcomeOf } from "../api/outcomes.ts";
import { overlayFolder } from "../project/overlay.ts";
import { displayPath, isInside } from "../system/paths.ts";
import { type Analysis, type FileEffect, isFileEffect } from "../shell/analysis.ts";
import { isKnown, showWord } from "../shell/words.ts";
import { coverageOf } from "./coverage.ts";
import { judgeByRules } from "./permission-rules.ts";
import { appliesSandbox, gitRewritesTree, pathsLookedAt, rewrittenByTool } from "./programs.ts";
import { missedCopies, type Sandbox } from "./redirect.ts";
import { ensureCopy, recordBase, sandboxFile } from "./store.ts";

type Answer = OutcomeOf<"PreToolUse"> | undefined;

const GIT_REFUSAL = "This git command would change the real files. Leave that to the person.";

function judgeEffect(effect: FileEffect, sandbox: Sandbox): Answer {
  const { project, patterns } = sandbox;
  const { kind, path, named, command } = effect;
  const reads = kind === "read";
  if (!isKnown(path)) {
    const folder = viaProject(project, path).replace(/[^\\/]*\0.*/s, "");
    const mayBeCovered = !folder || isInside(folder, project) || isInside(project, folder);
    if (reads || !mayBeCovered || isInside(overlayFolder(project), folder || project)) return undefined;
    return ask(`${command.name || "This"} writes to ${showWord(path)}, which may be a real project file.`);
  }
  const entry = statSync(path, { throwIfNoEntry: false });
  if (kind === "create" && entry) return undefined;
  const place = coverageOf(project, patterns, named, entry?.isDirectory());
  if (place.kind === "free" || (reads && place.kind !== "copy")) return undefined;
  if (place.kind === "forbidden") return deny(place.reason);
  const file = sandboxFile(project, place.name);
  if (place.kind === "original") {
    const advice =
      kind === "delete" || kind === "move"
        ? "The sandbox cannot hold a deletion: tell the person what to remove."
        : `Use its copy: ${displayPath(project, file.copy)}`;
    return deny(`This would change the real ${place.name || "project"}. ${advice}`);
  }
  if (command.name === "ln" && !reads)
    return deny("A link would lead out of the sandbox, which holds only plain files.");
  if (kind === "delete" || entry?.isDirectory()) return undefined;
  const ruling = judgeByRules({ project, cwd: project }, [file.real], !reads);
  if (ruling?.decision === "deny") return ruling;
  ensureCopy(project, file);
  if (!reads && !existsSync(file.copy)) recordBase(project, file);
  return ruling;
}

export function judgeShell(analysis: Analysis, sandbox: Sandbox): Answer {
  const { project } = sandbox;
  const commands = analysis.commands.filter(({ remote }) => !remote);
  if (commands.some((command) => gitRewritesTree(command, project))) return deny(GIT_REFUSAL);
  for (const command of commands) {
    const path = rewrittenByTool(command, sandbox);
    if (path)
      return deny(
        `${command.name} would rewrite real files in ${displayPath(project, path)}. Run it on the copies.`,
      );
  }
  const answers: Answer[] = [];
  for (const effect of analysis.effects.filter(({ command }) => !command.remote)) {
    if (isFileEffect(effect)) answers.push(judgeEffect(effect, sandbox));
    else if (effect.kind === "discard" && isInside(project, viaProject(project, effect.folder))) {
      answers.push(deny(GIT_REFUSAL));
    }
    if (answers.at(-1)?.decision === "deny") return answers.at(-1);
  }
  if (commands.some(appliesSandbox)) return ask("This writes the sandbox's changes to the real files.");
  return answers.find(Boolean) ?? missedCopies(commands.flatMap(pathsLookedAt), sandbox);
}
