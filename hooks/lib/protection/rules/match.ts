import { isDeepStrictEqual } from "node:util";
import { runInNewContext } from "node:vm";
import type { Context } from "../../api/hook.ts";
import { changesFile, type HookEvent } from "../../api/events.ts";
import { currentBranch } from "../../project/repository.ts";
import { mainCheckout } from "../../project/project.ts";
import { projectMatcher } from "../../project/worktrees.ts";
import { readLayers } from "../../runtime/options.ts";
import { analyseCall } from "../../shell/analyse.ts";
import { type Analysis, parentsOf, type SimpleCommand } from "../../shell/analysis.ts";
import { patternMatcher } from "../../shell/patterns.ts";
import { matchesRule } from "../../shell/rules.ts";
import { checkDeadline } from "../../system/deadline.ts";
import type { PathTest } from "../../system/path-matcher.ts";
import { displayPath } from "../../system/paths.ts";
import type { ChangeKind, Subject, Texts } from "./files.ts";
import { forScriptsIn } from "./word-classes.ts";

type Some = string | string[];

/** A rule is met when all of its conditions are. */
export interface Conditions {
  command?: Some;
  files?: Some;
  reads?: Some;
  prompt?: string;
  tool?: Some;
  text?: string;
  output?: string;
  change?: ChangeKind[];
  agent?: Some;
  branch?: Some;
  unless?: Some;
  if?: string;
}

export interface Match<Rule> {
  rule: Rule;
  /** Why there is no telling whether the rule is met. */
  problem?: string;
  /** Why the rule does not count here. */
  skipped?: string;
  /** The commands, files or prompt that met it, each with the variable in which its `if` gets them. */
  cases?: [variable: string, value: string][];
  /** Which script meets it, where the command line itself does not. */
  origin?: string;
  /** What its `if` has printed. */
  output?: string;
}

interface Selection extends Pick<Match<never>, "cases" | "origin"> {
  /** What the rule's `text` is about. */
  texts: () => Texts;
}

const PATTERN_MS = 1000;
/** `\p{L}`, `\u{1F600}` and an emoji in a class need the `u` flag, which refuses many another common pattern. */
const NEEDS_UNICODE = /\\[pPu]\{|\[[^\]]*[\u{10000}-\u{10ffff}]/u;

const listOf = (some: Some = []): string[] => [some].flat();
const fits = (globs: Some, name = ""): boolean => listOf(globs).some((glob) => patternMatcher(glob)(name));

/** `^` and `$` match at each line. A leading `(?i)` ignores case, as in most other dialects. */
export function expressionOf(
  source: string,
  texts: string[] = [],
  ignoreCase = source.startsWith("(?i)"),
): RegExp {
  const flags = `gm${ignoreCase ? "i" : ""}${NEEDS_UNICODE.test(source) ? "u" : ""}`;
  return new RegExp(forScriptsIn(texts, source.replace(/^\(\?i\)/, "")), flags);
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
function addsMatch(pattern: string, { before, after }: Texts, ignoreCase?: boolean): boolean {
  const expression = expressionOf(pattern, [...before, ...after], ignoreCase);
  const matches = (texts: string[]): string[] => texts.flatMap((text) => text.match(expression) ?? []);
  const old = new Map<string, number>();
  for (const each of matches(before)) old.set(each, (old.get(each) ?? 0) + 1);
  return matches(after).some((each) => old.set(each, (old.get(each) ?? 0) - 1).get(each)! < 0);
}

const keyOf = ({ prompt, output }: Conditions): "prompt" | "output" | "text" =>
  prompt ? "prompt" : output ? "output" : "text";

/** Those whose pattern is found in their texts, or is too slow to tell. One without texts passes. */
function withText<Rule extends Conditions>(
  candidates: (Match<Rule> & { texts?: Texts })[],
  project: string,
): Match<Rule>[] {
  if (candidates.every(({ texts }) => !texts)) return candidates;
  const results: Match<Rule>[][] = [];
  function test(): void {
    for (const { texts, ...match } of candidates.slice(results.length)) {
      const key = keyOf(match.rule);
      const isMet = !texts || addsMatch(match.rule[key]!, texts, key === "prompt" || undefined);
      results.push(isMet ? [match] : []);
    }
  }
  while (results.length < candidates.length) {
    checkDeadline();
    const first = results.length;
    try {
      // No timer can interrupt a regular expression, but a script's time-out does. Each script costs a millisecond.
      runInNewContext("test()", { test }, { timeout: PATTERN_MS });
    } catch {
      // A pattern is blamed only if it had all of the time.
      if (results.length > first) continue;
      const { rule, cases } = candidates[first]!;
      const place = `${placeOf(rule, project)}.${keyOf(rule)}`;
      const problem = `${place} was given up after ${PATTERN_MS} ms. The pattern has to be simpler.`;
      results.push([{ rule, cases, problem }]);
    }
  }
  return results.flat();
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

/** What in the call meets the rule's conditions, other than `text` and `if`. */
async function select(rule: Conditions, subject: Subject): Promise<Selection | undefined> {
  const { call, analysis, project, agent } = subject;
  const tools = listOf(rule.tool).map((name) => name.toLowerCase());
  if (rule.prompt || (rule.tool && !fits(tools, call.tool.toLowerCase())) || !isOnBranch(rule, project))
    return;
  if (rule.agent && !(agent && fits(rule.agent, agent))) return;
  const wholeInput = (): Texts => ({ before: [], after: stringsIn(call.input) });
  if (rule.command) {
    const commands = commandsMeeting(rule, analysis);
    const after = commands.map(({ words, stdin }) => `${words.join(" ")}\n${stdin?.text ?? ""}`.trimEnd());
    const cases: Selection["cases"] = commands.map(({ words }) => ["HOOKPACK_COMMAND", words.join(" ")]);
    const [first] = commands;
    const isHidden = first && commands.every(({ script }) => script);
    const origin = isHidden ? `${first.name} is run by ${displayPath(project, first.script!)}.` : undefined;
    return first && { texts: () => ({ before: [], after }), cases, origin };
  }
  const paths = rule.files ?? rule.reads;
  const isAboutAddedText = rule.text && (!rule.tool || changesFile(call));
  if (!paths && !rule.change && !rule.unless && !isAboutAddedText) return { texts: wholeInput };
  if (call.kind === "other") return;
  const isListed = await projectMatcher(project, listOf(paths ?? "*"));
  const isExcepted = await projectMatcher(project, listOf(rule.unless));
  const isMeant = (path: string): boolean => isListed(path) && !isExcepted(path);
  const { changesTo, readsAny } = await import("./files.ts");
  const find = (test: PathTest): Selection["texts"] | false | undefined =>
    rule.reads ? readsAny(subject, test) && wholeInput : changesTo(subject, test, rule.change);
  const texts = find(isMeant);
  if (!texts) return;
  // A test that no path passes is shown them all.
  const files = new Set<string>();
  if (rule.if) find((path) => isMeant(path) && !files.add(displayPath(project, path)));
  return { texts, cases: Array.from(files, (file) => ["HOOKPACK_FILE", file]) };
}

export async function matchCall<Rule extends Conditions>(
  rules: Rule[],
  subject: Subject,
): Promise<Match<Rule>[]> {
  const candidates = [];
  for (const rule of rules.filter(({ output }) => !output)) {
    const selected = await select(rule, subject);
    if (selected) candidates.push({ ...selected, rule, texts: rule.text ? selected.texts() : undefined });
  }
  return withText(candidates, subject.project);
}

/** The rules that the results of these calls meet. Without `tool`, only a shell command's counts. */
export async function matchOutputs<Rule extends Conditions>(
  rules: Rule[],
  { calls, cwd, subagent }: HookEvent<"PostToolBatch">,
  project: string,
): Promise<Match<Rule>[]> {
  const matches: Match<Rule>[] = [];
  for (const call of calls) {
    const candidates = rules
      .filter(({ output, tool }) => output && (tool ?? call.kind === "shell"))
      .map((rule) => ({ rule, texts: { before: [], after: [call.response] } }));
    for (const match of withText(candidates, project)) {
      const analysis = await analyseCall({ call, cwd });
      const selected = await select(match.rule, { call, analysis, project, agent: subagent?.type });
      if (selected) matches.push({ ...match, cases: selected.cases });
    }
  }
  return matches;
}

export function matchPrompt<Rule extends Conditions>(
  rules: Rule[],
  prompt: string,
  project: string,
): Match<Rule>[] {
  const candidates = rules
    .filter((rule) => rule.prompt && isOnBranch(rule, project))
    .map((rule) => ({ rule, texts: { before: [], after: [prompt] } }));
  return withText(candidates, project).map((match) => ({ ...match, cases: [["HOOKPACK_PROMPT", prompt]] }));
}

/** The rules that a subagent meets by starting: those about nothing that it does. */
export function matchSubagent<Rule extends Conditions>(
  rules: Rule[],
  type: string | undefined,
  project: string,
): Match<Rule>[] {
  return rules
    .filter((rule) => !(rule.command ?? rule.files ?? rule.reads ?? rule.tool ?? rule.text ?? rule.change))
    .filter((rule) => !rule.output && rule.agent && fits(rule.agent, type) && isOnBranch(rule, project))
    .map((rule) => ({ rule }));
}

/** The matches that stand once each rule's `if` has run. */
export async function confirmed<Rule extends Conditions>(
  matches: Match<Rule>[],
  { project, installedByPerson }: Context<unknown>,
): Promise<Match<Rule>[]> {
  const results = matches.map(async (match) => {
    if (!match.rule.if || match.problem) return match;
    // Any clone can add a rule, and the command would run before the person has trusted it.
    if (installedByPerson) {
      const skipped = `${placeOf(match.rule, project)} has an "if", which a hook that is installed for all projects skips.`;
      return { rule: match.rule, skipped };
    }
    return (await import("./condition.ts")).testCondition(match, project);
  });
  return (await Promise.all(results)).flat();
}
