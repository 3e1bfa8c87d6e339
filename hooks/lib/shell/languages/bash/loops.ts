import { assign, lookUp, mergeScopes, type Scope } from "../../scope.ts";
import { openBranch } from "../../pass.ts";
import { anyOf, isKnown } from "../../words.ts";
import { forgetCounters, noteSkipped, run, runFrom } from "./evaluate.ts";
import { expandWords, visitSubstitutions } from "./expand.ts";
import { distinct, type Ending, type Frame, splitByStatus } from "./frame.ts";

import type { Syntax } from "./parse.ts";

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

/** A loop over known lines is followed line by line. Any other is followed for two rounds at most. */
export function runWhile(node: Syntax.While, scope: Scope, frame: Frame): Ending[] {
  const { pass, stdin } = frame;
  let finished: Ending[] = [];
  let running: Ending[] = [{ scope }];
  let closeBranch: (() => void) | undefined;
  for (let unknownRounds = 0; unknownRounds < 2 && running.length > 0;) {
    if (stdin?.rest && pass.steps > UNROLLED_STEPS) stdin.rest = anyOf(stdin.rest.trimEnd().split("\n"));
    const unread = stdin?.rest;
    const tested = runFrom(running, (each) => run(node.clause, each, { ...frame, tested: true }));
    const [taken, rest] = splitByStatus(tested, node.kind === "while");
    const tookLine = stdin?.rest !== unread && isKnown(stdin?.rest ?? "");
    if (!tookLine) unknownRounds += stdin?.rest === undefined ? 1 : 2;
    if (taken.length === 0 && running[0]!.scope === scope) noteSkipped(frame);
    if (rest.length > 0) closeBranch ??= openBranch(frame);
    const after = runFrom(taken, (each) => runRound(node.body, each, frame));
    finished = distinct([...finished, ...rest, ...after.filter(({ jump }) => jump)]);
    running = after.filter(({ jump }) => !jump);
    if (!tookLine && running.every((ending) => ending.scope === scope)) break;
    // The second round stands for all the later ones, so what the first has changed is unknown in it.
    if (!tookLine && unknownRounds < 2)
      running = running.map((ending) => ({ scope: mergeScopes(scope, ending.scope) }));
  }
  closeBranch?.();
  return leaveLoop([...finished, ...running]);
}
