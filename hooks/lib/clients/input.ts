/** A first look at standard input, before the rest of the runtime is loaded. */
import { readFileSync } from "node:fs";
import { ignoringErrors } from "../system/errors.ts";

export function readInput(): string {
  // The client's stdin is a socket, which /dev/stdin cannot open.
  return ignoringErrors(() => readFileSync(0, "utf8")) ?? "";
}

/** The event's name, even from input that does not parse. */
export function sniffEventName(input: string): string | undefined {
  return /"hook_event_name"\s*:\s*"(\w+)"/.exec(input)?.[1];
}

/** Inputs of one kind run much the same code. */
export function kindOfInput(input: string): string {
  return `${sniffEventName(input)} ${/"tool_name"\s*:\s*"(Bash|Read|Write|Edit)"/.exec(input)?.[1]}`;
}
