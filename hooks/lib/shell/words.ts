import { showRawBytes } from "../system/raw-names.ts";

/** Stands for text that only running the command would tell. No real word can hold a NUL. */
export const UNKNOWN = "\0";

/** False if some of the text is only known when the command runs. */
export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** A word for a message, with "…" for each unknown part. */
export function showWord(word: string): string {
  return showRawBytes(word).replace(/\0+/g, "…");
}

/** The names in a list that is written with spaces between them. */
export function names(list: string): string[] {
  return list.split(/\s+/).filter(Boolean);
}

/** What all the words start with, and then an unknown part. */
export function anyOf(words: readonly string[]): string {
  let prefix = words[0] ?? "";
  for (const word of words) while (!word.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix + UNKNOWN;
}

/** An answer that is undefined when it could go either way. */
export type Maybe = boolean | undefined;

export const not = (answer: Maybe): Maybe => (answer === undefined ? undefined : !answer);

/** Joins answers with "or" if `isOr`, and otherwise with "and". */
export function joinAnswers(answers: Maybe[], isOr: boolean): Maybe {
  return answers.includes(isOr) ? isOr : answers.includes(undefined) ? undefined : !isOr;
}
