/** The one place that knows which parser is used. */
import { forEachChild, parse, type ParsedScript } from "unbash";
import { noteGap, type Surroundings } from "../../pass.ts";

export type * as Syntax from "unbash";
export { forEachChild, parse as parseBash };

/**
 * Broken input stops the call. A script that the command only starts may be meant for another
 * shell, so the readable part of that is followed.
 */
export function checkSyntax(script: ParsedScript, source: string, place: Surroundings): void {
  const errors = script.errors ?? [];
  const error =
    errors.find(({ message }) => /nest|depth/i.test(message)) ?? (place.parent ? undefined : errors[0]);
  if (error) {
    const line = source.slice(0, error.pos).split("\n").length;
    throw new Error(`the command cannot be read as Bash: ${error.message.slice(0, 80)} (line ${line})`);
  }
  if (errors.length > 0) noteGap(place.pass, "a script with a syntax error");
}
