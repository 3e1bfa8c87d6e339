/** Operators, properties and .NET methods, as far as they decide which files a script touches. */
import { basename, extname } from "node:path";
import { parentOf } from "../../locate.ts";
import { isKnown, joinAnswers, not, UNKNOWN } from "../../words.ts";
import { joinPaths, joinValues } from "../code/values.ts";
import { writeTo } from "./file-cmdlets.ts";
import { isLike, resolve } from "./items.ts";
import { ANYTHING, NOTHING, type Session, start, truthOf, truthValue, type Value } from "./session.ts";

const isSame = (left: string, right: string): boolean => left.toLowerCase() === right.toLowerCase();

const TESTS: Record<string, (left: string, right: string) => boolean | undefined> = {
  eq: isSame,
  in: isSame,
  like: isLike,
  // Only patterns with no group, class or repetition, which read the same in .NET and cannot take long.
  match: (text, pattern) =>
    /^(?:[\w ^$|./-]|\\[.\\])*$/.test(pattern) ? new RegExp(pattern, "i").test(text) : undefined,
};

export function compare(left: Value, operator: string, right: Value): Value {
  const [, negation, name = ""] = /^-(?:i(?!n$))?(not|n(?=e$))?(\w+)$/.exec(operator) ?? [];
  const test = TESTS[name === "e" ? "eq" : name];
  const [text] = left.texts;
  if (!test || left.texts.length !== 1 || !right.texts.length || ![text!, ...right.texts].every(isKnown))
    return ANYTHING;
  const results = right.texts.map((other) => test(text!, other));
  return truthValue(results.includes(undefined) ? undefined : results.includes(true) !== Boolean(negation));
}

function apply(left: Value, operator: string, right: Value): Value {
  if (operator === "-and" || operator === "-or")
    return truthValue(joinAnswers([left, right].map(truthOf), operator === "-or"));
  if (operator === "+" && left.texts.length === 1) return { texts: joinValues([left, right]) };
  if (["+", "??", ":"].includes(operator)) return { texts: [...left.texts, ...right.texts] };
  if (operator === "[]") return left.fields?.get(right.texts[0]?.toLowerCase() ?? "") ?? left;
  if (operator === "-f") {
    const fill = (_: string, at: string): string => right.texts[Number(at)] ?? UNKNOWN;
    return { texts: left.texts.map((text) => text.replace(/\{(\d+)[^{}]*\}/g, fill)) };
  }
  return compare(left, operator, right);
}

const LOOSEST_FIRST = [/^-(?:and|or)$/, /^-(?!f$)[a-z]/];

export function operate(operands: Value[], operators: string[], level = 0): Value {
  if (operands.length === operators.length) {
    if (operators[0] === ",") return operands[0]!;
    return /^(?:!|-not)$/i.test(operators[0]!) ? truthValue(not(truthOf(operands[0]!))) : ANYTHING;
  }
  const splits = LOOSEST_FIRST[level];
  if (!splits) return operands.reduce((left, right, index) => apply(left, operators[index - 1]!, right));
  const ends = [...operators.keys()].filter((index) => splits.test(operators[index]!));
  const parts = [...ends, operators.length].map((end, index) => {
    const from = (ends[index - 1] ?? -1) + 1;
    return operate(operands.slice(from, end + 1), operators.slice(from, end), level + 1);
  });
  return parts.reduce((left, right, index) => apply(left, operators[ends[index - 1]!]!, right));
}

const PROPERTIES: Record<string, (path: string, session: Session) => string> = {
  fullname: (path) => path,
  path: (path) => path,
  pspath: (path) => path,
  name: (path) => basename(path),
  basename: (path) => basename(path, extname(path)),
  extension: (path) => extname(path),
  directoryname: parentOf,
  parent: parentOf,
  psiscontainer: (path, { call }) => truthValue(call.kindOf(path) === "folder").texts[0]!,
};

export function propertyOf(session: Session, owner: Value, name: string): Value {
  if (owner.fields) return owner.fields.get(name) ?? ANYTHING;
  if (!Object.hasOwn(PROPERTIES, name)) return ANYTHING;
  return {
    texts: owner.texts.map((text) =>
      isKnown(text) || name === "fullname" ? PROPERTIES[name]!(text, session) : UNKNOWN,
    ),
  };
}

/** `name` is `class::method` for a static method. The owner of any other is the first argument. */
export function callMethod(session: Session, name: string, args: Value[]): Value {
  const { call } = session;
  const paths = (index: number): string[] => args[index]?.texts.map((word) => resolve(session, word)) ?? [];
  if (/^(?:io\.(?:file|directory)::)?delete$/.test(name)) {
    start({ session }, ["rm", ...(args[1] && truthOf(args[1]) !== false ? ["-r"] : []), "--", ...paths(0)]);
  } else if (/^io\.file::(?:write|append)all/.test(name))
    writeTo({ session, input: args[1] }, paths(0), name.includes("append"));
  else if (/^io\.file::(?:copy|move)$/.test(name))
    start({ session }, [name.endsWith("y") ? "cp" : "mv", args[2] ? "-f" : "-n", ...paths(0), ...paths(1)]);
  else if (name.startsWith("io.file::read")) {
    start({ session }, ["cat", "--", ...paths(0)]);
    for (const path of paths(0)) session.read.add(call.path(path));
    return ANYTHING;
  } else if (name === "io.path::combine") return { texts: joinValues(args, joinPaths) };
  else if (name === "io.path::gettemppath")
    return { texts: [`${call.variable("TMPDIR") || call.variable("TEMP") || "/tmp"}/`] };
  else if (name === "tostring" || name === "trim") return args[0]!;
  else {
    call.gap(`the .NET method ${name}`);
    return ANYTHING;
  }
  return NOTHING;
}
