/**
 * From words in the source to the words that a command gets. In between, a word is a pattern:
 * its quoted characters have backslashes, so that braces, `~` and globs pass them by.
 */
import { dirname, join } from "node:path";
import type { SimpleCommand } from "../../analysis.ts";
import { expandGlob } from "../../disk.ts";
import { bounded, newSink } from "../../pass.ts";
import { hasWildcard, quotePattern, unquotePattern } from "../../patterns.ts";
import { lookUp, type Scope } from "../../scope.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import { expandBraces } from "./braces.ts";
import { inSubshell, runScript } from "./evaluate.ts";
import type { Frame } from "./frame.ts";
import { expandParameter, parameterValues } from "./parameters.ts";
import { forEachChild, type Syntax } from "./parse.ts";
import { splitQualifiers } from "./zsh.ts";

export interface Expansion {
  /** `${name:=value}` replaces it. */
  scope: Scope;
  frame: Frame;
  /** The command that the words are for, once it is listed. */
  into?: SimpleCommand[];
}

// Markers inside a pattern: where a word splits, and where quotes stood. Unicode reserves both code points.
const WORD_BREAK = "\uFDD0";
const QUOTES = "\uFDD1";

function capture(script: Syntax.ParsedScript | undefined, { scope, frame, into = [] }: Expansion): string {
  if (!script) return UNKNOWN;
  const stdout = newSink({ to: "captured", into });
  inSubshell(scope, { ...frame, stdout }, (inner) => runScript(script, scope, inner));
  return stdout.text;
}

function substituteProcess(
  { script, operator }: Syntax.ProcessSubstitutionPart,
  expansion: Expansion,
): string {
  const { scope, frame } = expansion;
  const { pipes } = frame.pass;
  if (operator === ">" && script) {
    inSubshell(scope, { ...frame, stdin: { input: { text: UNKNOWN } } }, (inner) =>
      runScript(script, scope, inner),
    );
  }
  const text = operator === "<" ? capture(script, expansion) : UNKNOWN;
  const path = `/dev/fd/${63 + pipes.size}`;
  pipes.set(path, text);
  return path;
}

/** Follows the commands inside something whose value is not worked out. */
export function visitSubstitutions(node: Syntax.SyntaxNode, expansion: Expansion): void {
  if ("script" in node) capture(node.script, expansion);
  else forEachChild(node, (child) => visitSubstitutions(child, expansion));
}

function valuesOf(part: Syntax.WordPart, expansion: Expansion): string[] {
  if (part.type === "ParameterExpansion") return expandParameter(part, expansion);
  if (part.type === "CommandExpansion") return [capture(part.script, expansion).replace(/(?<!\n)\n+$/, "")];
  if (part.type === "SimpleExpansion") {
    const values = parameterValues(part.text.slice(1), expansion) ?? [UNKNOWN];
    return /[@*]/.test(part.text) || expansion.scope.options.includes("zsh") ? values : values.slice(0, 1);
  }
  visitSubstitutions(part, expansion);
  return [UNKNOWN];
}

function splitFields(value: string, { scope, frame }: Expansion): string {
  // zsh does not split a variable, so a name with a space in it reaches the file.
  const { disk } = frame.pass;
  if (scope.options.includes("zsh") && value.includes(" ") && disk.kindOf(disk.locate(scope.cwd, value)))
    return quotePattern(value);
  // In this order, since minified the line break is a real one, and no line of the bundle may end in a space.
  const separators = lookUp(scope, "IFS")?.[0] ?? "\n\t ";
  return value.replace(/[^a-z\d]/gi, (character) => {
    if (character !== UNKNOWN && separators.includes(character)) return WORD_BREAK;
    return "\\{},~".includes(character) ? `\\${character}` : character;
  });
}

function quotedPattern(parts: readonly Syntax.WordPart[], expansion: Expansion): string {
  const pieces = parts.map((part) => {
    if (part.type === "Literal") return QUOTES + quotePattern(part.value);
    const values = valuesOf(part, expansion).map((value) => QUOTES + quotePattern(value));
    // "$@" makes a word of each argument, and no word of none.
    return /^\$\{?(@|\w+\[@\])/.test(part.text) ? values.join(WORD_BREAK) : values.join(" ") || QUOTES;
  });
  return pieces.join("");
}

function partPattern(part: Syntax.WordPart, expansion: Expansion, splits: boolean): string {
  const inner = (parts: readonly Syntax.WordPart[]): string =>
    parts.map((each) => partPattern(each, expansion, splits)).join("");
  switch (part.type) {
    case "Literal":
      return part.text.replaceAll("\\\n", "");
    case "SingleQuoted":
    case "AnsiCQuoted":
      return QUOTES + quotePattern(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return quotedPattern(part.parts, expansion);
    case "Glob":
      return part.parts ? `[${inner(part.parts)}]` : part.text;
    case "ExtendedGlob":
      return part.parts ? `${part.operator}(${inner(part.parts)})` : part.text;
    case "BraceExpansion":
      return part.parts ? `{${inner(part.parts)}}` : part.text;
    case "ProcessSubstitution":
      return substituteProcess(part, expansion);
    default: {
      const values = valuesOf(part, expansion);
      if (splits) return values.map((value) => splitFields(value, expansion)).join(WORD_BREAK);
      return values.join(" ").replace(/[\\~]/g, "\\$&");
    }
  }
}

function wordPattern(word: Syntax.Word, expansion: Expansion, splits: boolean): string {
  if (!word.parts) return word.text.replaceAll("\\\n", "");
  const pattern = bounded(word.parts.map((part) => partPattern(part, expansion, splits)).join(""));
  // The client's sandbox sets TMPDIR for the shell alone, and a name below it is scratch either way.
  const isScratch =
    /^"?\$\{?TMPDIR(:\?[^}]*)?\}?"?\/[\w.-]*\w/.test(word.text) && !lookUp(expansion.scope, "TMPDIR");
  return isScratch ? pattern.replace(UNKNOWN, "/tmp") : pattern;
}

function expandTilde(pattern: string, { scope }: Expansion): string {
  return pattern.replace(/^(\w+=)?~([\w.+-]*)(?=\/|$)/, (_, assignment = "", user: string) => {
    const named = (name: string): string => lookUp(scope, name)?.[0] ?? UNKNOWN;
    if (user === "+" || user === "-")
      return assignment + quotePattern(named(user === "+" ? "PWD" : "OLDPWD"));
    const isOwn = user === "" || user === named("USER");
    return assignment + quotePattern(isOwn ? named("HOME") : join(dirname(named("HOME")), user));
  });
}

function matchFiles(field: string, { scope, frame }: Expansion): string[] {
  const { options, cwd } = scope;
  const whole = field.replaceAll(QUOTES, "");
  const [pattern, qualifiers] = options.includes("extglob") ? [whole, ""] : splitQualifiers(whole);
  // These qualifiers change the names or run code. Most others only narrow the list, and are left out.
  if (/[:{]/.test(qualifiers)) return [UNKNOWN];
  const { pass } = frame;
  const literal = [unquotePattern(pattern)];
  if (frame.remote || options.includes("noglob") || !isKnown(pattern) || !hasWildcard(pattern))
    return literal;
  // zsh, which the client may use, always reads ** as any depth. That is slow, so only a thorough pass does it.
  const globstar = pattern.includes("**");
  if (globstar && !pass.thorough) {
    pass.skipped = true;
    return [literal[0]!.replace(/\*\*.*/s, UNKNOWN)];
  }
  const dotglob = options.includes("dotglob") || qualifiers.includes("D");
  const kind = /[\^,-]/.test(qualifiers)
    ? undefined
    : { ".": "file", "/": "folder" }[/[./]/.exec(qualifiers)?.[0] ?? ""];
  const found = expandGlob(pass.disk, cwd, pattern, { globstar, dotglob }).filter(
    (word) => !kind || pass.disk.kindOf(pass.disk.locate(cwd, word)) === kind,
  );
  return found.length > 0 ? found : literal;
}

export function expandWords(words: readonly Syntax.Word[], expansion: Expansion): string[] {
  return words.flatMap((word) => {
    if (!word.parts && !/[~*?[]/.test(word.text)) return word.value;
    const pattern = wordPattern(word, expansion, true);
    const hasBraces = word.parts?.some(({ type }) => type === "BraceExpansion");
    return (hasBraces ? expandBraces(pattern) : [pattern])
      .flatMap((each) => expandTilde(each, expansion).split(WORD_BREAK))
      .flatMap((field) => (field === "" ? [] : matchFiles(field, expansion)));
  });
}

export function expandPattern(word: Syntax.Word, expansion: Expansion): string {
  return expandTilde(wordPattern(word, expansion, false), expansion)
    .replaceAll(QUOTES, "")
    .replaceAll(WORD_BREAK, " ");
}

/** One text, as in an assignment: not split, and with no glob expanded. */
export function expandText(word: Syntax.Word, expansion: Expansion): string {
  return unquotePattern(expandPattern(word, expansion));
}

export function expandHeredoc({ body, delimiter, operator }: Syntax.HereDoc, expansion: Expansion): string {
  const text =
    body.parts
      ?.map((part) => (part.type === "Literal" ? part.value : valuesOf(part, expansion).join(" ")))
      .join("") ?? (delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}
