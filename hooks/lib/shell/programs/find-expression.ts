/** find's tests and operators. */
import type { Stats } from "node:fs";
import type { TreeEntry } from "../../system/walk.ts";
import type { Call } from "../call.ts";
import { compileRegex, patternMatcher } from "../patterns.ts";
import { realStats } from "../real-disk.ts";
import { isKnown, type Maybe, names, not } from "../words.ts";

/** `isSure` is false when the tests before this one may not have let the file through. */
type Test = (found: TreeEntry, isSure: boolean) => Maybe;

export interface Action {
  /** `-delete`, `-print`, `-exec` and so on. */
  name: string;
  words: string[];
  matches: TreeEntry[];
}

export interface Expression {
  actions: Action[];
  /** Adds the file to the actions that it reaches. Returns whether to look inside it. */
  visit: (found: TreeEntry) => boolean;
}

const MAX_GROUPS = 1000;
const KINDS: Record<string, string> = { file: "f", folder: "d", link: "l", device: "bcps" };
const SIZE_UNITS: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const TAKES_VALUE =
  /^-(i?(name|path|wholename|regex|lname)|x?type|[acmB](time|min|newer)|newer\w*|size|perm|user|group|uid|gid|links|inum|samefile|fstype|used|m(ax|in)depth|regextype|f?printf|fprint0?|fls)$/;
const ALWAYS_TRUE = names(
  "-true -depth -d -xdev -mount -maxdepth -mindepth -regextype -daystart -follow -noleaf",
);

function compare(amount: number | undefined, wanted: string): Maybe {
  const limit = Number.parseInt(wanted.replace(/^[+-]/, ""), 10);
  if (amount === undefined || Number.isNaN(limit)) return undefined;
  return wanted.startsWith("+") ? amount > limit : wanted.startsWith("-") ? amount < limit : amount === limit;
}

function primary(call: Call, name: string, value: string, extended: boolean): Test {
  const measure = (read: (stats: Stats) => number, wanted = value): Test => {
    return ({ path }) => {
      const stats = realStats(call.path(path));
      return compare(stats && read(stats), wanted);
    };
  };
  if (ALWAYS_TRUE.includes(name)) return () => true;
  if (!isKnown(value)) return () => undefined;
  if (/^-i?(name|path|wholename)$/.test(name)) {
    const matches = patternMatcher(value, name.startsWith("-i"));
    return (found) => matches(/^-i?name$/.test(name) ? found.name : found.path);
  }
  if (/^-i?regex$/.test(name)) {
    const source = extended ? value : value.replace(/[+?]/g, "\\$&");
    const inner = compileRegex(source, extended ? "extended" : "basic");
    const expression = inner && new RegExp(`^(?:${inner.source})$`, name === "-iregex" ? "i" : "");
    return ({ path }) => expression?.test(path);
  }
  if (name === "-type") return ({ kind }) => value.split(",").some((letter) => KINDS[kind]!.includes(letter));
  if (name === "-xtype" && value === "l") return ({ kind, path }) => kind === "link" && !call.kindOf(path);
  if (name === "-size") return measure(({ size }) => Math.ceil(size / (SIZE_UNITS[value.at(-1)!] ?? 512)));
  if (name === "-inum") return measure(({ ino }) => ino);
  if (/^-[acm](time|min)$/.test(name)) {
    const minutes = (stats: Stats): number =>
      (Date.now() - stats[`${name[1] as "a" | "c" | "m"}timeMs`]) / 60_000;
    return measure(name.endsWith("min") ? minutes : (stats) => Math.floor(minutes(stats) / 1440));
  }
  if (name !== "-empty") return () => (name === "-false" ? false : undefined);
  const isEmptyFile = measure(({ size }) => size, "0");
  return (found, isSure) =>
    found.kind === "folder" ? call.list(found.path).length === 0 : isEmptyFile(found, isSure);
}

/** `decisive` ends the list early: false for -and, true for -or. */
function joined(tests: Test[], decisive: boolean): Test {
  return (found, isSure) => {
    let result: Maybe = !decisive;
    for (const test of tests) {
      const answer = test(found, isSure && result !== undefined);
      if (answer === decisive) return decisive;
      if (answer === undefined) result = undefined;
    }
    return result;
  };
}

/** `extended` is the dialect of `-regex`. */
export function readExpression(call: Call, words: string[], extended: boolean): Expression {
  if (words.filter((word) => /^([(!]|-not)$/.test(word)).length > MAX_GROUPS) {
    throw new Error(`a find expression has more than ${MAX_GROUPS} groups and negations. Simplify it.`);
  }
  const actions: Action[] = [];
  let position = 0;
  let isPruned = false;

  function action(name: string, actionWords: string[], answer: Maybe): Test {
    const matches: TreeEntry[] = [];
    actions.push({ name, words: actionWords, matches });
    return (found, isSure) => {
      // After a test with no known answer, assume that the starting folder and .git do not match.
      if (isSure || !(found.depth === 0 || /(^|\/)\.git(\/|$)/.test(found.path))) matches.push(found);
      return answer;
    };
  }

  function term(): Test {
    const word = words[position++] ?? "";
    if (word === "!" || word === "-not") {
      const inner = term();
      return (found, isSure) => not(inner(found, isSure));
    }
    if (word === "(") {
      const inner = alternatives();
      position++;
      return inner;
    }
    if (word === "-prune") {
      return (_, isSure) => {
        isPruned ||= isSure;
        return true;
      };
    }
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      const start = position;
      const isEnd = (): boolean =>
        words[position] === ";" || (words[position] === "+" && words[position - 1] === "{}");
      while (position < words.length && !isEnd()) position++;
      return action(word, words.slice(start, ++position), undefined);
    }
    const value = TAKES_VALUE.test(word) ? (words[position++] ?? "") : "";
    return /^-(delete|f?print[0f]?|f?ls)$/.test(word)
      ? action(word, [value], true)
      : primary(call, word, value, extended);
  }

  function alternatives(): Test {
    const groups: Test[][] = [[]];
    while (position < words.length && words[position] !== ")") {
      if (/^(-o|-or|,)$/.test(words[position]!)) groups.push([]);
      if (/^(-o|-or|,|-a|-and)$/.test(words[position]!)) position++;
      else groups.at(-1)!.push(term());
    }
    const choices = groups.map((tests) => joined(tests, false));
    return joined(choices, true);
  }

  const written = alternatives();
  const test = actions.length > 0 ? written : joined([written, action("-print", [], true)], false);
  const depthOption = (name: string): number =>
    words.includes(name) ? Number(words[words.indexOf(name) + 1]) : NaN;
  const [least, most] = [depthOption("-mindepth"), depthOption("-maxdepth")];
  // -delete implies -depth, under which -prune does nothing.
  const canPrune = !words.includes("-delete") && !words.includes("-depth");
  return {
    actions,
    visit(found) {
      isPruned = false;
      if (!(found.depth < least)) test(found, true);
      return !(isPruned && canPrune) && !(found.depth >= most);
    },
  };
}
