/** Standard input, standard output and the exit code of a hook process. */
import { readFileSync, writeSync } from "node:fs";
import { hasCode, ignoringErrors } from "../system/errors.ts";
import type { Reply } from "./encode.ts";
import type { RawInput } from "./tools.ts";

const MAX_INPUT_MB = 128;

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

export function parsePayload(input: string): RawInput {
  if (input.length > MAX_INPUT_MB << 20) throw new Error(`the input is over ${MAX_INPUT_MB} MB`);
  const json = input.trim();
  if (!json) throw new Error("the input is empty");
  let payload: unknown;
  try {
    payload = JSON.parse(json);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error("the input is cut off or is not JSON");
  }
  if (typeof payload !== "object" || !payload) throw new Error("the input is not a JSON object");
  return payload as RawInput;
}

// process.stdout takes milliseconds to set up, and loses what is queued at exit.
export function writeLine(descriptor: number, text: string): void {
  let rest = Buffer.from(`${text}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (!hasCode(error, "EAGAIN")) throw error;
    }
  }
}

/** For runtime/safe-reply.ts: the input of a process that answers one event, and its reply's descriptor. */
export const outlet: { fd: number; input?: string } = { fd: 1 };

export function sendReply({ stdout, stderr, exitCode }: Reply): never {
  if (stdout) writeLine(outlet.fd, stdout);
  if (stderr) writeLine(2, stderr);
  process.exit(exitCode);
}
