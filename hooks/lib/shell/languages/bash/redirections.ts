import type { FileEffect, SimpleCommand } from "../../analysis.ts";
import { affect, pathOf } from "../../file-effects.ts";
import { newSink, type Sink } from "../../pass.ts";
import { UNKNOWN } from "../../words.ts";
import { type Expansion, expandHeredoc, expandText, expandWords } from "./expand.ts";
import type { Frame } from "./frame.ts";
import type { Syntax } from "./parse.ts";

const DESCRIPTOR = /^(\d+-?|-)$/;
const SHOWN = /^(2|\/dev\/(stderr|tty|fd\/2))$/;

function descriptorOf({ descriptor, operator }: Syntax.Redirection): number {
  if (descriptor) return descriptor.type === "FileDescriptor" ? descriptor.value : 10;
  return operator.startsWith("<") ? 0 : 1;
}

function storeOutput({ pass }: Frame, effect: FileEffect, { text, writers }: Sink): void {
  effect.text = text;
  if (effect.command.remote) return;
  const file = pass.disk.at(effect.path);
  if (file.kind !== "file") return;
  file.text = (file.text ?? "") + text;
  file.writers = writers;
}

/** Opens the files, as the shell does before the command starts, and runs `work` connected to them. */
export function withRedirections<Result>(
  redirections: readonly Syntax.Redirection[],
  command: SimpleCommand,
  expansion: Expansion,
  work: (frame: Frame) => Result,
): Result {
  if (redirections.length === 0) return work(expansion.frame);
  const frame = { ...expansion.frame };
  const { pass } = frame;
  let written: FileEffect | undefined;
  for (const redirection of redirections) {
    const { operator } = redirection;
    const descriptor = descriptorOf(redirection);
    if (redirection.type !== "Redirect") {
      const text =
        redirection.type === "HereDoc"
          ? expandHeredoc(redirection, expansion)
          : `${redirection.target ? expandText(redirection.target, expansion) : ""}\n`;
      command.redirections.push({ operator, descriptor, target: "" });
      if (descriptor === 0) frame.stdin = { input: { text } };
      continue;
    }
    const [target = ""] = redirection.target ? expandWords([redirection.target], expansion) : [];
    command.redirections.push({ operator, descriptor, target });
    const isDuplicate = operator.endsWith("&") && DESCRIPTOR.test(target);
    if (descriptor === 1 && SHOWN.test(target) && (isDuplicate || target !== "2")) {
      frame.stdout = newSink({ to: "shown" });
    }
    if (isDuplicate || /^\/dev\/(stdout|stderr|tty|fd\/[12])$/.test(target)) continue;
    const path = pathOf(pass, command, target, true);
    if (operator.startsWith("<")) {
      affect(pass, command, operator === "<>" ? "edit" : "read", target);
      if (descriptor === 0)
        frame.stdin = { input: { file: path, ...(target === "/dev/null" && { text: "" }) } };
      continue;
    }
    const keepsOld =
      operator.endsWith(">>") || (operator === ">" && expansion.scope.options.includes("noclobber"));
    const text = descriptor === 1 ? "" : UNKNOWN;
    const effect = affect(pass, command, keepsOld ? "append" : "overwrite", target, { text });
    if (descriptor !== 1) continue;
    frame.stdout = newSink({ to: "file", path });
    written = effect;
  }
  const result = work(frame);
  if (written && frame.stdout.output.to === "file") storeOutput(frame, written, frame.stdout);
  return result;
}
