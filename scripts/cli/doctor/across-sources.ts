/** Faults that show only beside the other sources, or beside the installed client. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { OLDEST_CLIENT, tooNewFor } from "../client/events.ts";
import { placeOfEntry, type Wired, wiredIn } from "../client/in-effect.ts";
import { listedNames, matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { isAlwaysOn, isLoaded, type Source } from "../client/sources.ts";
import { isOlder } from "../client/version.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { valueAt } from "../json/document.ts";
import { type Finding, findingAt, findingIn, NEVER_RUNS } from "./finding.ts";
import { startedBy } from "./started.ts";

const UNREAD_FILES = [".claude/hooks.json", ".claude/hooks/hooks.json", ".claude/setting.json"];

export function switchFindings(sources: Source[], project: string): Finding[] {
  return sources
    .filter((source) => wiredIn(source).length > 0)
    .flatMap((source) => {
      const { switchedOff, kind, pluginRoot, document } = source;
      if (switchedOff) {
        const { by, key, path } = switchedOff;
        const remedy = by?.kind === "managed" ? "Ask your administrator." : "Remove it.";
        return findingAt(by ?? source, by ? path : ["hooks"], {
          problem: by
            ? `${key} is ${JSON.stringify(valueAt(by.document, path))}.`
            : `${key} is set in this terminal.`,
          consequence: `The hooks in ${displayPath(project, document.file)} never run.`,
          fix: by ? remedy : `Run: unset ${key}`,
        });
      }
      const isForked = kind === "Skill" && document.value.context === "fork";
      if (!isForked && !(kind === "agent" && pluginRoot)) return [];
      return findingAt(source, ["hooks"], {
        problem: isForked ? 'The Skill has "context: fork".' : "The agent belongs to a plugin.",
        consequence: "Its hooks never run.",
        fix: "Put the hooks on an agent in .claude/agents, or in settings.",
      });
    });
}

export function unreadFileFindings(project: string): Finding[] {
  if (existsSync(join(project, ".claude/.claude-plugin"))) return [];
  return UNREAD_FILES.map((name) => join(project, name))
    .filter(existsSync)
    .map((file) =>
      findingIn(file, 1, {
        problem: "The client does not read this file.",
        consequence: "Hooks in it never run.",
        fix: 'Move them under "hooks" in .claude/settings.json.',
      }),
    );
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
      // A client from before this event has no such inline shell to guard.
      severity: tooNew === "PreSkillShellCommand" ? "note" : "fault",
    });
  });
}

function overlap(one: Wired, other: Wired): boolean {
  const covers = (wide: Wired, narrow: Wired): boolean =>
    (listedNames(narrow.matcher ?? "") ?? [narrow.matcher ?? ""]).some((name) =>
      matcherMatches(wide.matcher, name),
    );
  return one.matcher === other.matcher || covers(one, other) || covers(other, one);
}

/** hookpack's own entries are left out: at run time only one of two acts. */
export async function doubleFindings(wirings: Wired[], project: string): Promise<Finding[]> {
  const seen = new Map<string, Wired[]>();
  const findings: Finding[] = [];
  for (const wired of wirings) {
    const { source, entry, event, path } = wired;
    if (entry.type !== "command" || runnerCall(entry) || !isAlwaysOn(source) || !isLoaded(source)) continue;
    const started = (await startedBy(wired, project).catch(() => [])).filter(({ isNested }) => !isNested);
    const words = started.map(({ words: each, cwd }) =>
      each.map((word) => (existsSync(join(cwd, word)) ? join(cwd, word) : word)),
    );
    const isPlain = started.length === 1 && !/[<>|]/.test(entry.command) && !words.join().includes("\0");
    const key = JSON.stringify([
      event,
      entry.if,
      isPlain ? words : [source.pluginRoot, entry.command, entry.args],
    ]);
    const twin = seen.get(key)?.find((other) => overlap(wired, other));
    seen.set(key, [...(seen.get(key) ?? []), wired]);
    if (twin?.entry.type !== "command") continue;
    const runsOnce = twin.entry.command === entry.command && twin.source.pluginRoot === source.pluginRoot;
    const diagnosis = {
      problem: `The same hook is registered at ${placeOfEntry(project, twin)}.`,
      consequence: runsOnce
        ? "It runs once now, but twice as soon as one copy is edited."
        : "It runs twice on each event.",
      fix: "Remove one of the two.",
    };
    findings.push(findingAt(source, path, { ...diagnosis, severity: runsOnce ? "note" : "fault" }));
  }
  return findings;
}
