/** A first look at standard input, before the rest of the runtime is loaded. */
import { fstatSync, readFileSync } from "node:fs";
import { isatty } from "node:tty";

export function readInput(): string {
  try {
    // The client's stdin is a socket, which /dev/stdin cannot open.
    return readFileSync(0, "utf8");
  } catch {
    return "";
  }
}

/** Undefined when a person started the script, with a command or at a terminal. */
export function readInputOfEvent(): string | undefined {
  const typedByHand = process.argv.length > 2 || (fstatSync(0).isCharacterDevice() && isatty(0));
  return typedByHand ? undefined : readInput();
}

/** The event's name, even from input that does not parse. */
export function sniffEventName(input: string): string | undefined {
  return /"hook_event_name"\s*:\s*"(\w+)"/.exec(input)?.[1];
}

/** Inputs of one kind run much the same code. */
export function kindOfInput(input: string): string {
  return `${sniffEventName(input)} ${/"tool_name"\s*:\s*"(Bash|Read|Write|Edit)"/.exec(input)?.[1]}`;
}
