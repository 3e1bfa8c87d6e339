import { isDeepStrictEqual } from "node:util";
import { runInNewContext } from "node:vm";
import { changesFile } from "../../api/events.ts";
import { currentBranch } from "../../project/git-head.ts";
import { mainCheckout } from "../../project/project.ts";
import { readLayers } from "../../runtime/options.ts";
import { type Analysis, parentsOf, type SimpleCommand } from "../../shell/analysis.ts";
import { patternMatcher } from "../../shell/patterns.ts";
import { matchesRule } from "../../shell/rules.ts";
import { checkDeadline } from "../../system/deadline.ts";
import { pathMatcher } from "../../system/path-matcher.ts";
import type { ChangeKind, Subject, Texts } from "./files.ts";

type Some = string | string[];

/** A rule is met when all of its conditions are. */
export interface Conditions {
  command?: Some;
  files?: Some;
  reads?: Some;
  prompt?: string;
  tool?: Some;
  text?: string;
  change?: ChangeKind[];
  agent?: Some;
  branch?: Some;
  unless?: Some;
}

export interface Match<Rule> {
  rule: Rule;
  /** Why there is no telling whether the rule is met. */
  problem?: string;
}

const PATTERN_MS = 1000;

const listOf = (some: Some = []): string[] => [some].flat();
const fits = (globs: Some, name = ""): boolean => listOf(globs).some((glob) => patternMatcher(glob)(name));

/** `^` and `$` match at each line. A leading `(?i)` ignores case, as in most other dialects. */
export function expressionOf(source: string, ignoreCase = source.startsWith("(?i)")): RegExp {
  return new RegExp(source.replace(/^\(\?i\)/, ""), ignoreCase ? "gim" : "gm");
}

/** The file and key where a rule is written. */
export function placeOf(rule: Conditions, project: string): string {
  for (const { file, sections } of readLayers(mainCheckout(project))) {
    const { list } = (sections.rules ?? {}) as { list?: unknown };
    const index = [list].flat().findIndex((each) => isDeepStrictEqual(each, rule));
    if (index >= 0) return `${file}: "rules.list" at ${index}`;
  }
  return `"rules.list"`;
}

/** Whether some match occurs more often afterwards, so that text which only moves or stays does not count. */
function addsMatch(expression: RegExp, { before, after }: Texts): boolean {
  const matches = (texts: string[]): string[] => texts.flatMap((text) => text.match(expression) ?? []);
  const old = new Map<string, number>();
  for (const each of matches(before)) old.set(each, (old.get(each) ?? 0) + 1);
  return matches(after).some((each) => old.set(each, (old.get(each) ?? 0) - 1).get(each)! < 0);
}

function matchText<Rule extends Conditions>(rule: Rule, texts: Texts, project: string): Match<Rule>[] {
  checkDeadline();
  const expression = rule.prompt ? expressionOf(rule.prompt, true) : expressionOf(rule.text!);
  const test = (): boolean => addsMatch(expression, texts);
  try {
    // No timer can interrupt a regular expression, but a script's time-out does.
    return runInNewContext("test()", { test }, { timeout: PATTERN_MS }) ? [{ rule }] : [];
  } catch {
    const place = `${placeOf(rule, project)}.${rule.prompt ? "prompt" : "text"}`;
    return [
      { rule, problem: `${place} was given up after ${PATTERN_MS} ms. The pattern has to be simpler.` },
    ];
  }
}

const isOnBranch = ({ branch }: Conditions, project: string): boolean =>
  !branch || fits(branch, currentBranch(project));

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

/** An exception also covers what its command starts, as `uv run` does `pytest`. */
function commandsMeeting({ command, unless }: Conditions, { commands }: Analysis): SimpleCommand[] {
  const meets = (each: SimpleCommand, rules?: Some): boolean =>
    listOf(rules).some((rule) => matchesRule(each, rule));
  return commands.filter(
    (each) => meets(each, command) && ![each, ...parentsOf(each)].some((it) => meets(it, unless)),
  );
}

/** If the call meets the rule's other conditions: the texts that its `text` is about. */
async function select(rule: Conditions, subject: Subject): Promise<(() => Texts) | undefined> {
  const { call, analysis, project, agent } = subject;
  if (rule.prompt || (rule.tool && !fits(rule.tool, call.tool)) || !isOnBranch(rule, project)) return;
  if (rule.agent && !(agent && fits(rule.agent, agent))) return;
  const wholeInput = (): Texts => ({ before: [], after: stringsIn(call.input) });
  if (rule.command) {
    const commands = commandsMeeting(rule, analysis);
    const after = commands.map(({ words, stdin }) => `${words.join(" ")}\n${stdin?.text ?? ""}`);
    return commands.length > 0 ? () => ({ before: [], after }) : undefined;
  }
  const paths = rule.files ?? rule.reads;
  const isAboutAddedText = rule.text && (!rule.tool || changesFile(call));
  if (!paths && !rule.change && !rule.unless && !isAboutAddedText) return wholeInput;
  if (call.kind === "other") return;
  const isListed = await pathMatcher(project, listOf(paths ?? "*"));
  const isExcepted = await pathMatcher(project, listOf(rule.unless));
  const isMeant = (path: string): boolean => isListed(path) && !isExcepted(path);
  const { changesTo, readsAny } = await import("./files.ts");
  if (rule.reads) return readsAny(subject, isMeant) ? wholeInput : undefined;
  return changesTo(subject, isMeant, rule.change);
}

export async function matchCall<Rule extends Conditions>(
  rules: Rule[],
  subject: Subject,
): Promise<Match<Rule>[]> {
  const matches: Match<Rule>[] = [];
  for (const rule of rules) {
    const texts = await select(rule, subject);
    if (texts) matches.push(...(rule.text ? matchText(rule, texts(), subject.project) : [{ rule }]));
  }
  return matches;
}

export function matchPrompt<Rule extends Conditions>(
  rules: Rule[],
  prompt: string,
  project: string,
): Match<Rule>[] {
  return rules
    .filter((rule) => rule.prompt && isOnBranch(rule, project))
    .flatMap((rule) => matchText(rule, { before: [], after: [prompt] }, project));
}

/** The rules that a subagent meets by starting: those about nothing that it does. */
export function matchSubagent<Rule extends Conditions>(
  rules: Rule[],
  type: string | undefined,
  project: string,
): Match<Rule>[] {
  return rules
    .filter((rule) => !(rule.command ?? rule.files ?? rule.reads ?? rule.tool ?? rule.text ?? rule.change))
    .filter((rule) => rule.agent && fits(rule.agent, type) && isOnBranch(rule, project))
    .map((rule) => ({ rule }));
}
