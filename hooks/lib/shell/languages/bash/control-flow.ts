/** `if`, `case`, `test`, `[[ ]]` and loops. */
import { openBranch } from "../../pass.ts";
import { patternMatcher } from "../../patterns.ts";
import { assign, lookUp, mergeScopes, type Scope } from "../../scope.ts";
import { anyOf, isKnown, joinAnswers, type Maybe, not } from "../../words.ts";
import { forgetCounters, noteSkipped, run, runFrom } from "./evaluate.ts";
import { expandPattern, expandText, expandWords, type Expansion, visitSubstitutions } from "./expand.ts";
import { distinct, type Ending, type Frame, splitByStatus } from "./frame.ts";
import type { Syntax } from "./parse.ts";

const FILE_TESTS: Record<string, string> = { "-f": "file", "-d": "folder", "-L": "link", "-h": "link" };
const COMPARISONS: Record<string, (difference: number) => boolean> = {
  "-eq": (difference) => difference === 0,
  "-ne": (difference) => difference !== 0,
  "-lt": (difference) => difference < 0,
  "-le": (difference) => difference <= 0,
  "-gt": (difference) => difference > 0,
  "-ge": (difference) => difference >= 0,
};

function unaryTest(operator: string, operand: string, { scope, frame }: Expansion): Maybe {
  if (operator === "-z") return not(unaryTest("-n", operand, { scope, frame }));
  if (operator === "-n") return /[^\0]/.test(operand) || (isKnown(operand) ? false : undefined);
  const wanted = FILE_TESTS[operator];
  if (frame.remote || (!wanted && operator !== "-e")) return undefined;
  if (operand === "") return false;
  const { disk } = frame.pass;
  const kind = disk.kindOf(disk.locate(scope.cwd, operand, wanted !== "link"));
  // A file that is missing now may be made by a program that runs before the test.
  return kind && (!wanted || kind === wanted);
}

function binaryTest(left: string, operator: string, right: string): Maybe {
  if (!isKnown(left + right)) return undefined;
  if (operator === "=" || operator === "==") return left === right;
  if (operator === "!=") return left !== right;
  const difference = Number(left) - Number(right);
  return Number.isNaN(difference) || !operator.startsWith("-")
    ? undefined
    : COMPARISONS[operator]?.(difference);
}

export function testWords(words: string[], expansion: Expansion): Maybe {
  const [first = "", second = "", third = ""] = words;
  if (words.length > 4) return undefined;
  if (first === "!" && words.length > 1) return not(testWords(words.slice(1), expansion));
  if (words.length <= 1) return unaryTest("-n", first, expansion);
  if (words.length === 2) return unaryTest(first, second, expansion);
  return words.length === 3 ? binaryTest(first, second, third) : undefined;
}

function matches(text: string, pattern: string): Maybe {
  return pattern === "*" || (isKnown(text + pattern) ? patternMatcher(pattern)(text) : undefined);
}

export function testExpression(test: Syntax.TestExpression, expansion: Expansion): Maybe {
  switch (test.type) {
    case "TestUnary":
      return unaryTest(test.operator, expandText(test.operand, expansion), expansion);
    case "TestBinary": {
      const left = expandText(test.left, expansion);
      if (!/^[=!]?=$/.test(test.operator))
        return binaryTest(left, test.operator, expandText(test.right, expansion));
      const answer = matches(left, expandPattern(test.right, expansion));
      return test.operator === "!=" ? not(answer) : answer;
    }
    case "TestLogical": {
      const answers = test.operands.map((operand) => testExpression(operand, expansion));
      return joinAnswers(answers, test.operator === "||");
    }
    case "TestNot": {
      const answer = testExpression(test.operand, expansion);
      return test.negations.length % 2 ? not(answer) : answer;
    }
    default:
      visitSubstitutions(test, expansion);
      return undefined;
  }
}

function runBranch(body: Syntax.CompoundList, from: Ending[], isSure: boolean, frame: Frame): Ending[] {
  if (from.length === 0) noteSkipped(frame);
  const closeBranch = openBranch(frame);
  const endings = runFrom(from, (scope) => run(body, scope, frame));
  if (!isSure) closeBranch();
  return endings;
}

export function runIf(node: Syntax.If, scope: Scope, frame: Frame): Ending[] {
  const finished: Ending[] = [];
  let untaken: Ending[] = [{ scope }];
  for (const branch of [node, ...node.elif]) {
    const closeTest = openBranch(frame);
    const tested = runFrom(untaken, (each) => run(branch.clause, each, { ...frame, tested: true }));
    const [taken, rest] = splitByStatus(tested, true);
    finished.push(...runBranch(branch.then, taken, rest.length + finished.length === 0, frame));
    if (rest.length > 0) closeTest();
    untaken = rest;
  }
  const last = node.else
    ? runBranch(node.else, untaken, finished.length === 0, frame)
    : untaken.map((ending) => ({ ...ending, ok: true }));
  return distinct([...finished, ...last]);
}

export function runCase(node: Syntax.Case, scope: Scope, frame: Frame): Ending[] {
  const expansion = { scope, frame };
  const text = expandText(node.word, expansion);
  const endings: Ending[] = [];
  let isSettled = false;
  let fallsThrough = false;
  for (const { pattern, body, terminator } of node.items) {
    const answers = pattern.map((word) => matches(text, expandPattern(word, expansion)));
    const isSure = answers.includes(true);
    const mayRun: boolean = fallsThrough || (!isSettled && (isSure || answers.includes(undefined)));
    endings.push(...runBranch(body, mayRun ? [{ scope }] : [], isSure && endings.length === 0, frame));
    fallsThrough = mayRun && terminator === ";&";
    isSettled ||= isSure && terminator !== ";;&";
  }
  return distinct(isSettled ? endings : [...endings, { scope, ok: true }]);
}

/** Past this many steps, the rest of a loop is followed as one round whose item is unknown. */
const UNROLLED_STEPS = 20_000;

function runRound(body: Syntax.CompoundList, scope: Scope, frame: Frame): Ending[] {
  return run(body, scope, frame).map((ending) =>
    ending.jump === "continue" ? { scope: ending.scope } : ending,
  );
}

function leaveLoop(endings: Ending[]): Ending[] {
  return distinct(endings.map(({ scope, jump }) => ({ scope, jump: jump === "break" ? undefined : jump })));
}

export function runFor(
  node: Syntax.For | Syntax.Select | Syntax.ArithmeticFor,
  scope: Scope,
  frame: Frame,
): Ending[] {
  const expansion = { scope, frame };
  if (node.type === "ArithmeticFor") {
    for (const part of [node.initialize, node.test, node.update])
      if (part) visitSubstitutions(part, expansion);
    const counting = forgetCounters(
      frame.source.slice(node.pos + "for".length, node.body.pos).replace(/\bdo\b/, ""),
      scope,
    );
    return leaveLoop(runRound(node.body, counting, frame));
  }
  const items = node.wordlist ? expandWords(node.wordlist, expansion) : (lookUp(scope, "@") ?? []);
  if (items.length === 0) noteSkipped(frame);
  let endings: Ending[] = [{ scope }];
  for (const [index, item] of items.entries()) {
    const isLast = frame.pass.steps > UNROLLED_STEPS && index < items.length - 1;
    const value = isLast ? anyOf(items.slice(index)) : item;
    endings = runFrom(endings, (each) => runRound(node.body, assign(each, node.name.value, [value]), frame));
    if (isLast) break;
  }
  return leaveLoop(endings);
}

const argumentsLeft = ({ scope }: Ending): number => lookUp(scope, "@")?.length ?? 0;

/** A loop over known lines or arguments is followed one by one. Any other is followed for two rounds at most. */
export function runWhile(node: Syntax.While, scope: Scope, frame: Frame): Ending[] {
  const { pass, stdin } = frame;
  let finished: Ending[] = [];
  let running: Ending[] = [{ scope }];
  let closeBranch: (() => void) | undefined;
  for (let unknownRounds = 0; unknownRounds < 2 && running.length > 0;) {
    if (stdin?.rest && pass.steps > UNROLLED_STEPS) stdin.rest = anyOf(stdin.rest.trimEnd().split("\n"));
    const [unread, before] = [stdin?.rest, running[0]!];
    const tested = runFrom(running, (each) => run(node.clause, each, { ...frame, tested: true }));
    const [taken, rest] = splitByStatus(tested, node.kind === "while");
    const tookLine = stdin?.rest !== unread && isKnown(stdin?.rest ?? "");
    const cost = stdin?.rest === undefined ? 1 : 2;
    if (taken.length === 0 && before.scope === scope) noteSkipped(frame);
    if (rest.length > 0) closeBranch ??= openBranch(frame);
    const after = runFrom(taken, (each) => runRound(node.body, each, frame));
    finished = distinct([...finished, ...rest, ...after.filter(({ jump }) => jump)]);
    running = after.filter(({ jump }) => !jump);
    if (tookLine || running.every((ending) => argumentsLeft(ending) < argumentsLeft(before))) continue;
    if (running.every((ending) => ending.scope === before.scope)) break;
    // The second round stands for all the later ones, so what the first has changed is unknown in it.
    if ((unknownRounds += cost) < 2)
      running = running.map((ending) => ({ scope: mergeScopes(before.scope, ending.scope) }));
  }
  closeBranch?.();
  return leaveLoop([...finished, ...running]);
}
