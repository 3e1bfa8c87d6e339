/** Faults that show only beside the other sources, or beside the installed client. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listedNames, matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { isKnown } from "../../../hooks/lib/shell/words.ts";
import { displayPath, realPath } from "../../../hooks/lib/system/paths.ts";
import { isAlwaysOn, isLoaded, placeOfEntry, type Source, type Wired } from "../client/sources.ts";
import { isOlder, OLDEST_CLIENT, tooNewFor } from "../client/version.ts";
import { recordedFolder, runnerCall } from "../installation/entry-command.ts";
import { valueAt } from "../json/document.ts";
import { type Finding, findingAt, NEVER_RUNS } from "./finding.ts";
import type { InspectedEntry } from "./started.ts";

const UNREAD_FILES = [".claude/hooks.json", ".claude/hooks/hooks.json", ".claude/setting.json"];

/** Why the hooks of a well-formed source never run. */
export function switchFindings(source: Source, project: string): Finding | [] {
  const { switchedOff, kind, pluginRoot, document } = source;
  if (switchedOff) {
    const { by, key, path } = switchedOff;
    const consequence = `The hooks in ${displayPath(project, document.file)} never run.`;
    const inTerminal = { problem: `${key} is set in this terminal.`, consequence, fix: `Run: unset ${key}` };
    if (!by) return findingAt(source, ["hooks"], inTerminal);
    const problem = `${key} is ${JSON.stringify(valueAt(by.document, path))}.`;
    const fix = by.kind === "managed" ? "Ask your administrator." : "Remove it.";
    return findingAt(by, path, { problem, consequence, fix });
  }
  const isForked = kind === "Skill" && document.value.context === "fork";
  if (!isForked && !(kind === "agent" && pluginRoot)) return [];
  return findingAt(source, ["hooks"], {
    problem: isForked ? 'The Skill has "context: fork".' : "The agent belongs to a plugin.",
    consequence: "Its hooks never run.",
    fix: "Put the hooks on an agent in .claude/agents, or in settings.",
  });
}

export function unreadFileFindings(project: string): Finding[] {
  if (existsSync(join(project, ".claude/.claude-plugin"))) return [];
  const problem = "The client does not read this file.";
  const fix = 'Move them under "hooks" in .claude/settings.json.';
  const files = UNREAD_FILES.map((name) => join(project, name)).filter(existsSync);
  return files.map((file) => ({ file, line: 1, problem, consequence: "Hooks in it never run.", fix }));
}

/** Local entries hold the project's path, which a move or a copy leaves behind. */
export function movedFindings({ source, path, entry }: Wired): Finding | [] {
  const recorded = recordedFolder(entry);
  const here = recorded && join(dirname(source.document.file), basename(recorded));
  if (!here || !existsSync(here) || realPath(here) === realPath(recorded)) return [];
  const consequence = existsSync(recorded)
    ? "They run the scripts there, not the ones here."
    : "They work from the project's root. In a subfolder or a worktree no hook runs, and a guard stops every call.";
  const problem = `These entries were written for the project at ${dirname(dirname(recorded))}.`;
  return findingAt(source, path, { problem, consequence, fix: "Run: hookpack update", severity: "note" });
}

export function versionFindings(wirings: Wired[], version: string): Finding[] {
  const fix = "Run: claude update";
  if (wirings[0] && isOlder(version, OLDEST_CLIENT)) {
    const problem = `Claude Code ${version} is older than ${OLDEST_CLIENT}, which hookpack needs.`;
    const consequence = "It may ignore every hook in a file that has an event which it does not know.";
    return [findingAt(wirings[0].source, [], { problem, consequence, fix })];
  }
  return wirings.flatMap((wired) => {
    const tooNew = tooNewFor(version, wired);
    if (!tooNew) return [];
    return findingAt(wired.source, wired.path, {
      problem: `Claude Code ${version} is too old for ${tooNew}.`,
      consequence: tooNew === wired.event ? NEVER_RUNS : "It runs the command without its arguments.",
      fix,
      // A client that lacks this event also runs no inline commands in Skills, so no guard is missed.
      severity: tooNew === "PreSkillShellCommand" ? "note" : "fault",
    });
  });
}

function covers({ matcher: wide }: Wired, { matcher: narrow = "" }: Wired): boolean {
  return wide === narrow || (listedNames(narrow) ?? [narrow]).some((name) => matcherMatches(wide, name));
}

/** The same for two entries that do the same, even if they spell a script's path differently. */
function workOf({ source, event, entry, started }: InspectedEntry): string {
  const words = started
    .filter(({ isNested }) => !isNested)
    .map(({ words, cwd }) => words.map((word) => (existsSync(join(cwd, word)) ? join(cwd, word) : word)));
  const isPlain = words.length === 1 && !/[<>|]/.test(entry.command) && isKnown(words.join());
  return JSON.stringify([event, entry.if, isPlain ? words : [source.pluginRoot, entry.command, entry.args]]);
}

/** hookpack's own entries are left out: at run time only one of two acts. */
export function doubleFindings(commands: InspectedEntry[], project: string): Finding[] {
  const live = commands.filter(
    ({ source, entry }) => !runnerCall(entry) && isAlwaysOn(source) && isLoaded(source),
  );
  const works = live.map(workOf);
  return live.flatMap((wired, index) => {
    const { source, entry, path } = wired;
    const earlier = live.filter((_, other) => other < index && works[other] === works[index]);
    const twin = earlier.find((other) => covers(wired, other) || covers(other, wired));
    if (!twin) return [];
    const runsOnce = twin.entry.command === entry.command && twin.source.pluginRoot === source.pluginRoot;
    return findingAt(source, path, {
      problem: `The same hook is registered at ${placeOfEntry(project, twin)}.`,
      consequence: runsOnce
        ? "It runs once now, but twice as soon as one copy is edited."
        : "It runs twice on each event.",
      fix: "Remove one of the two.",
      severity: runsOnce ? "note" : "fault",
    });
  });
}
