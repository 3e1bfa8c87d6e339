import { styleText } from "node:util";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { readLayers } from "../../../hooks/lib/runtime/options.ts";
import { redact } from "../../../hooks/lib/secrets/redact.ts";
import { columns, wrap } from "../../../hooks/lib/system/terminal.ts";
import { oneLine, plural, truncate } from "../../../hooks/lib/system/text.ts";
import { describeEntry } from "../client/in-effect.ts";
import { isLoaded, type Source } from "../client/sources.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { switchedOffBy } from "../installation/switches.ts";
import type { Examination } from "./diagnose.ts";
import type { Finding } from "./finding.ts";
import type { Way } from "./mod.ts";

interface ListedHook {
  source: Source["kind"];
  file: string;
  line: number;
  event: string;
  matcher?: string;
  does: string;
  inEffect: boolean;
  /** For a hand-written entry: the stock hooks that do its job. */
  stock?: string[];
  /** How long a sample took, if it was given one. */
  sampleMs?: number;
  /** For hookpack's own entries: the hooks that are switched off. */
  switchedOff?: string[];
}

export interface Report {
  ok: boolean;
  clientVersion: string | null;
  hooks: ListedHook[];
  /** For each install, how its events reach the hooks. */
  ways: Way[];
  findings: Omit<Finding, "mend">[];
  /** The scripts that are exactly what this package builds. */
  verified: string[];
  /** The files that `--fix` would change. */
  mendable: string[];
}

const LIFETIMES: Partial<Record<Source["kind"], string>> = {
  Skill: ", from its invocation until the session ends",
  agent: ", while it runs",
};

export function reportOf(
  { clientVersion, wirings, equivalents, ways, firings, findings, verified }: Examination,
  project: string,
  mendable: string[],
): Report {
  const layers = readLayers(project);
  return {
    ok: findings.every(({ severity }) => severity === "note"),
    clientVersion: clientVersion ?? null,
    hooks: wirings.map((wired, index) => {
      const { source, path, event, matcher, entry } = wired;
      const firing = firings.find(({ own }) => own.wired === wired);
      return {
        source: source.kind,
        file: displayPath(project, source.document.file),
        line: source.lineOf(path),
        event,
        matcher,
        does: describeEntry(entry),
        inEffect: isLoaded(source),
        stock: equivalents[index]?.length ? equivalents[index] : undefined,
        sampleMs: firing?.ms,
        switchedOff: runnerCall(entry)?.hooks.filter((name) =>
          switchedOffBy(name, layers, source.kind === "user"),
        ),
      };
    }),
    ways,
    findings: findings.map(({ severity, file, line, problem, consequence, fix }) => ({
      severity,
      file: displayPath(project, file),
      line,
      problem: truncate(oneLine(redact(problem)), 500),
      consequence,
      fix: oneLine(redact(fix)),
    })),
    verified: verified.map((file) => displayPath(project, file)),
    mendable: mendable.map((file) => displayPath(project, file)),
  };
}

function hookRow({ event, matcher, does, stock, sampleMs, switchedOff }: ListedHook): [string, string] {
  const remarks = [
    sampleMs !== undefined && `${sampleMs} ms`,
    switchedOff?.[0] && `switched off: ${switchedOff.join(", ")}`,
    stock && `hookpack has: ${stock.join(", ")}`,
  ].filter(Boolean);
  const entry = switchedOff ? does : `${matcher ? `[${oneLine(matcher)}] ` : ""}${truncate(does, 100)}`;
  return [event, remarks.length > 0 ? `${entry} (${remarks.join("; ")})` : entry];
}

function wayLine({ through, why }: Way): string {
  const way =
    through === "mod"
      ? "The mod answers prompts and tool calls in a resident process."
      : "Each event starts a process.";
  return `\n  ${wrap(`${way} ${why}`, 2)}`;
}

function sourceBlock(hooks: ListedHook[], ways: Way[]): string {
  const { file, source, inEffect } = hooks[0]!;
  const state = inEffect ? (LIFETIMES[source] ?? "") : `, ${styleText("red", "not in effect")}`;
  const way = ways
    .filter((each) => each.file === file)
    .map(wayLine)
    .join("");
  return `${styleText("bold", file)} (${source}${state})\n${columns(hooks.map(hookRow))}${way}`;
}

/** What is said of several lines of a file is said once. */
function findingBlocks(findings: Report["findings"]): string[] {
  const groups = new Map<string, Report["findings"]>();
  for (const finding of findings) {
    const key = JSON.stringify({ ...finding, line: 0 });
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  return [...groups.values()].map((group) => {
    const { severity, file, problem, consequence, fix } = group[0]!;
    const label = styleText(severity === "fault" ? "red" : "yellow", severity);
    const text = `${problem[0]!.toUpperCase()}${problem.slice(1)} ${consequence}\nFix: ${fix}`;
    return `${label} ${file}:${group.map(({ line }) => line).join(", ")}\n  ${wrap(text, 2)}`;
  });
}

export function reportText({ clientVersion, hooks, ways, findings, verified, mendable }: Report): string {
  const files = [...new Set(hooks.map(({ file }) => file))];
  const count = (severity: string): string =>
    plural(findings.filter((each) => each.severity === severity).length, severity);
  const inEffect = plural(hooks.filter((hook) => hook.inEffect).length, "entry", "entries");
  const client = clientVersion
    ? `Claude Code ${clientVersion}`
    : "no claude on PATH, so its version was not checked";
  return [
    ...files.map((file) =>
      sourceBlock(
        hooks.filter((hook) => hook.file === file),
        ways,
      ),
    ),
    ...(verified.length > 0 ? [wrap(`Matches this hookpack package: ${verified.join(", ")}.`)] : []),
    ...findingBlocks(findings),
    wrap(`${inEffect} in effect, ${count("fault")}, ${count("note")} (${client}).`),
    ...(mendable.length > 0
      ? [wrap(`hookpack doctor --fix can mend some of this in ${mendable.join(" and ")}.`)]
      : []),
  ].join("\n\n");
}
