/** The one place that knows which parser is used. */
import { forEachChild, parse, type ParsedScript } from "unbash";
import { noteGap, type Surroundings } from "../../pass.ts";

export type * as Syntax from "unbash";
export { forEachChild, parse as parseBash };

const MAY_DESTROY =
  /\b(?:rm|mv|cp|dd|ln|tee|sed|zmv|rsync|shred|unlink|rimraf|truncate|delete|destroy|drop|purge|prune|reset|restore|checkout|clean|clear|push|down|mkfs|eval|xargs|flush\w*|(?:ba|z)?sh)\b|(?<![>=-])>(?![>&]| *\/dev\/null)/i;

/**
 * Input that is broken for every shell stops the call. Of the rest, which may be zsh's or a script meant for
 * another shell, the readable part is followed. Returns the error if what was typed may destroy something.
 */
export function checkSyntax(script: ParsedScript, source: string, place: Surroundings): string | undefined {
  const errors = script.errors ?? [];
  const isTyped = !place.parent || (place.parent.name === "zsh" && !place.script);
  const fatal = errors.find(
    ({ message }) => /nest|depth/i.test(message) || (!place.parent && /unterminated/i.test(message)),
  );
  const error = fatal ?? errors[0];
  if (!error) return undefined;
  const cause = `${error.message.slice(0, 80)} (line ${source.slice(0, error.pos).split("\n").length})`;
  if (fatal) throw new Error(`the command cannot be read as Bash: ${cause}`);
  noteGap(place.pass, "a script with a syntax error");
  return isTyped && MAY_DESTROY.test(source) ? cause : undefined;
}
