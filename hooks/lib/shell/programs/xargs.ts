/** Programs that run a command for each item of a list. */
import { basename, dirname } from "node:path";
import { shellQuote } from "../../system/command-line.ts";
import type { Call } from "../call.ts";
import { anyOf, UNKNOWN } from "../words.ts";

/** Past this many items, a command is followed once, for all of them together. */
const MAX_SINGLE_RUNS = 1000;

/** Puts each item in the placeholder's place. With `inFolder`, the command runs where the item is. */
export function runForEach(
  call: Call,
  template: string[],
  placeholder: string,
  items: string[],
  inFolder = false,
): void {
  const stdin = { text: "" };
  const isMany = items.length > MAX_SINGLE_RUNS;
  const all = (): string[] => template.flatMap((word) => (word === placeholder ? items : word));
  if (isMany && template[0] === "rm") return call.run(all(), { stdin });
  for (const item of isMany ? [anyOf(items)] : items) {
    const value = inFolder ? `./${basename(item)}` : item;
    const words = template.map((word) => word.replaceAll(placeholder, () => value));
    call.run(words, { stdin, cwd: inFolder ? dirname(item) : undefined });
  }
}

export function splitItems(text: string, delimiter: string | undefined): string[] {
  if (delimiter !== undefined) return text.replace(/\n$/, "").split(delimiter).filter(Boolean);
  const items = text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? [];
  return items.map((item) => item.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
}

export function xargs(call: Call): void {
  const valued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs";
  const { operands, has, value } = call.parse(valued, { ordered: true });
  const list = value("-a --arg-file");
  const text = (list === undefined ? call.input(true) : call.readFile(list)) ?? UNKNOWN;
  const placeholder = value("-I -J --replace") ?? (has("-i --replace") ? "{}" : undefined);
  // Lists with NULs between their items are simulated as lines.
  const byLine = placeholder !== undefined || has("-0 --null") ? "\n" : undefined;
  const items = splitItems(text, value("-d --delimiter")?.replace(/\\[n0]/, "\n") ?? byLine);
  const words = operands.length > 0 ? operands : ["echo"];

  if (items.length === 0) call.gap("a command that xargs is not expected to run");
  const trimmed = items.map((item) => item.trim());
  if (placeholder !== undefined) return runForEach(call, words, placeholder, trimmed);
  const size =
    (items.length <= MAX_SINGLE_RUNS && Math.max(0, Number(value("-n -L --max-args")))) || items.length || 1;
  for (let start = 0; start < Math.max(1, items.length); start += size) {
    call.run(words.concat(items.slice(start, start + size)), { stdin: { text: "" } });
  }
}

export function parallel(call: Call): void {
  const { operands, has } = call.parse("-j --jobs -n -N -P", { ordered: true });
  if (has("--dry-run")) return;
  const split = operands.indexOf(":::");
  const items = split < 0 ? splitItems(call.input(true) ?? UNKNOWN, "\n") : operands.slice(split + 1);
  const template = operands.slice(0, split < 0 ? undefined : split).join(" ");
  for (const item of items.length > MAX_SINGLE_RUNS ? [anyOf(items)] : items) {
    const quoted = template === "" ? item : shellQuote(item);
    const filled = template.replace(/\{[./#\d]*\}/g, (slot) => (slot === "{}" ? quoted : UNKNOWN));
    call.script(filled === template ? `${template} ${quoted}` : filled);
  }
}
