import { styleText } from "node:util";
import { groupBy } from "../../../hooks/lib/system/group-by.ts";
import { columns, oneLine, plural, truncate, wrap } from "../../../hooks/lib/system/text.ts";
import type { Source } from "../client/sources.ts";
import type { Finding } from "./finding.ts";
import type { Way } from "./mod.ts";

export interface ListedHook {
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
  findings: Required<Omit<Finding, "mend">>[];
  /** The scripts that are exactly what this package builds. */
  verified: string[];
  /** The files that `--fix` would change. */
  mendable: string[];
}

const LIFETIMES: Partial<Record<Source["kind"], string>> = {
  Skill: ", from its invocation until the session ends",
  agent: ", while it runs",
};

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

function sourceBlock(file: string, { hooks, ways }: Report): string {
  const listed = hooks.filter((hook) => hook.file === file);
  const { source, inEffect } = listed[0]!;
  const state = inEffect ? (LIFETIMES[source] ?? "") : `, ${styleText("red", "not in effect")}`;
  const way = ways.flatMap((each) => (each.file === file ? wayLine(each) : [])).join("");
  return `${styleText("bold", file)} (${source}${state})\n${columns(listed.map(hookRow))}${way}`;
}

/** What is said of several lines of a file is said once. */
function findingBlocks(findings: Report["findings"]): string[] {
  const groups = groupBy(findings, (finding) => [JSON.stringify({ ...finding, line: 0 })]);
  return [...groups.values()].map((group) => {
    const { severity, file, problem, consequence, fix } = group[0]!;
    const label = styleText(severity === "fault" ? "red" : "yellow", severity);
    const text = `${problem} ${consequence}\nFix: ${fix}`;
    return `${label} ${file}:${group.map(({ line }) => line).join(", ")}\n  ${wrap(text, 2)}`;
  });
}

export function reportText(report: Report): string {
  const { clientVersion, hooks, findings, verified, mendable } = report;
  const files = [...new Set(hooks.map(({ file }) => file))];
  const count = (severity: string): string =>
    plural(findings.filter((each) => each.severity === severity).length, severity);
  const inEffect = plural(hooks.filter((hook) => hook.inEffect).length, "entry", "entries");
  const client = clientVersion
    ? `Claude Code ${clientVersion}`
    : "no claude on PATH, so its version was not checked";
  return [
    ...files.map((file) => sourceBlock(file, report)),
    ...(verified.length > 0 ? [wrap(`Matches this hookpack package: ${verified.join(", ")}.`)] : []),
    ...findingBlocks(findings),
    wrap(`${inEffect} in effect, ${count("fault")}, ${count("note")} (${client}).`),
    ...(mendable.length > 0
      ? [wrap(`hookpack doctor --fix can mend some of this in ${mendable.join(" and ")}.`)]
      : []),
  ].join("\n\n");
}
