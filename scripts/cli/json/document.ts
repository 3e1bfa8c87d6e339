/** A user's JSON file, read as strictly as the client reads it, with the position of every value. */
import { isUtf8 } from "node:buffer";
import { type Node, parse, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { ZodMiniType } from "zod/mini";
import { describeIssue } from "../../../hooks/lib/runtime/validate.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";

export type JsonPath = readonly (string | number)[];

export interface JsonDocument {
  file: string;
  /** Exactly what the file holds, byte order mark included. Undefined when there is no file. */
  text: string | undefined;
  /** Undefined for a file that is blank or all comments, whose value is `{}`. */
  root: Node | undefined;
  value: Record<string, unknown>;
}

/** A fault in a user's file, with its place. */
export class FileFault extends Error {
  readonly file: string;
  readonly line: number;
  readonly fault: string;

  constructor(file: string, line: number, fault: string) {
    super(`${file}:${line}: ${fault}`);
    this.file = file;
    this.line = line;
    this.fault = fault;
  }
}

/** The result of `read`, or the fault that it finds in a user's file. */
export function orFault<Value>(read: () => Value): Value | FileFault {
  try {
    return read();
  } catch (error) {
    if (error instanceof FileFault) return error;
    throw error;
  }
}

/** Undefined if a user's file has a fault, which is then for someone else to report. */
export function unlessFaulty<Value>(read: () => Value): Value | undefined {
  const result = orFault(read);
  return result instanceof FileFault ? undefined : result;
}

/** The markers that git leaves in a file that it could not merge, around our side and theirs. */
export const CONFLICT = /^<{7} .*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7} .*(?:\r?\n)?/gm;

const CAUSES: Record<string, string> = {
  InvalidCommentToken: "a comment, which JSON does not allow",
  InvalidSymbol: "text that is not JSON (names and strings need double quotes)",
  InvalidEscapeCharacter: "a backslash that is not doubled",
  InvalidCharacter: "a raw tab or control character in a string",
  UnexpectedEndOfString: "a string that is not closed",
  CommaExpected: "a missing comma",
  ColonExpected: "a missing colon",
  ValueExpected: "a missing value",
  PropertyNameExpected: "a missing name",
  CloseBraceExpected: "a missing }",
  CloseBracketExpected: "a missing ]",
  EndOfFileExpected: "text after the closing }",
};

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Turns any error, such as a folder in the file's place or a parser's overflow, into a fault of the file. */
export function withFileFaults<Value>(file: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof FileFault
      ? error
      : new FileFault(file, 1, `it cannot be read (${messageOf(error)}).`);
  }
}

/** A text that can be written back without changing a byte. */
export function readExact(file: string): string | undefined {
  const bytes = withFileFaults(file, () => readBytes(file));
  const text = bytes?.toString();
  if (!bytes || isUtf8(bytes)) return text;
  throw new FileFault(file, lineAt(text!, text!.indexOf("\uFFFD")), "this is not UTF-8. Save it as UTF-8.");
}

function syntaxFault(file: string, text: string, { error, offset }: ParseError): FileFault {
  const conflict = text.search(CONFLICT);
  if (conflict >= 0) return new FileFault(file, lineAt(text, conflict), "a merge conflict is not resolved.");
  const before = text.slice(0, offset).trimEnd();
  const isTrailingComma = before.endsWith(",") && /[\]}]/.test(text.charAt(offset));
  const cause = isTrailingComma ? "a trailing comma" : (CAUSES[printParseErrorCode(error)] ?? "a bad value");
  const line = lineAt(text, isTrailingComma ? before.length : offset);
  return new FileFault(file, line, `not valid JSON, because of ${cause}.`);
}

/** hookpack's own options may hold comments and trailing commas. Of the clients, only Gemini CLI takes comments. */
const OPTIONS_FILE = /(?:^|[\\/])hookpack(?:\.local)?\.json$/;
const GEMINI_SETTINGS = /[\\/]\.gemini[\\/]settings\.json$/;

export function parseJson(file: string, text: string | undefined): JsonDocument {
  // A space in place of the byte order mark keeps every offset.
  const json = text?.replace(/^\uFEFF/, " ") ?? "";
  if (!json.trim()) return { file, text, root: undefined, value: {} };
  const errors: ParseError[] = [];
  const syntax = OPTIONS_FILE.test(file)
    ? { allowTrailingComma: true, allowEmptyContent: true }
    : { disallowComments: !GEMINI_SETTINGS.test(file) };
  const root = withFileFaults(file, () => parseTree(json, errors, syntax));
  if (errors[0]) throw syntaxFault(file, json, errors[0]);
  if (!root) return { file, text, root, value: {} };
  const value: unknown = syntax.disallowComments ? JSON.parse(json) : parse(json);
  if (!isRecord(value)) throw new FileFault(file, lineAt(json, root.offset), "this must be a JSON object.");
  return { file, text, root, value };
}

export function readJson(file: string): JsonDocument {
  return parseJson(file, readExact(file));
}

function childOf(node: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
  // Of two keys with one name, JSON.parse takes the last, and jsonc-parser's own look-up the first.
  const members = node?.type === "object" ? node.children : [];
  return members?.findLast((member) => member.children![0]!.value === step)?.children![1];
}

export function nodeAt({ root }: JsonDocument, path: JsonPath): Node | undefined {
  return path.reduce(childOf, root);
}

export function valueAt({ value }: JsonDocument, path: JsonPath): unknown {
  const child = (parent: unknown, step: string | number): unknown =>
    parent instanceof Object && Object.hasOwn(parent, step) ? Reflect.get(parent, step) : undefined;
  return path.reduce<unknown>(child, value);
}

/** The line of the value at `path`, or of the nearest thing around it that exists. */
export function lineOf(document: JsonDocument, path: JsonPath): number {
  const node = nodeAt(document, path);
  if (node) return lineAt(document.text!, node.offset);
  return path.length > 0 ? lineOf(document, path.slice(0, -1)) : 1;
}

export function pathLabel(path: JsonPath): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    .join("")
    .replace(/^\./, "");
}

export function faultAt(document: JsonDocument, path: JsonPath, fault: string): FileFault {
  return new FileFault(document.file, lineOf(document, path), `${pathLabel(path) || "it"} ${fault}`);
}

/** Where and why the value at `path` does not fit `schema`. */
export function schemaFaults(document: JsonDocument, schema: ZodMiniType, path: JsonPath = []): FileFault[] {
  const issues = schema.safeParse(valueAt(document, path)).error?.issues ?? [];
  return issues.map((issue) => {
    const place = [...path, ...(issue.path as JsonPath)];
    if (issue.code === "unrecognized_keys")
      return faultAt(document, [...place, issue.keys[0]!], "is not a known key here.");
    const isMissing = valueAt(document, place) === undefined;
    return faultAt(document, place, isMissing ? "is missing." : `${describeIssue(issue)}.`);
  });
}

/** The file's value as `schema` reads it. Throws its first fault. */
export function checkedValue<Value>(document: JsonDocument, schema: ZodMiniType<Value>): Value {
  const result = schema.safeParse(document.value);
  if (result.success) return result.data;
  throw schemaFaults(document, schema)[0];
}
