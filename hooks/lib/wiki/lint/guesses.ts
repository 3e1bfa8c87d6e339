/** What a link that leads nowhere may have meant. Nothing is guessed where two files fit. */
import { declaredName, type Page, stemOf } from "../pages/page.ts";
import { folded, slugOf } from "../text.ts";

type Guess = (target: string) => string | undefined;

export interface Guesses {
  /** The page of that very name. Only letter case, spaces, hyphens and underscores may differ. */
  certain: Guess;
  /** A page or a source of a like name, in any folder. */
  likely: Guess;
}

function guesser(names: () => string[][], keyOf: (name: string) => string): Guess {
  let files: Map<string, string | undefined> | undefined;
  return (target) => {
    if (!files) {
      files = new Map();
      for (const [name, file] of names()) {
        const key = keyOf(name!);
        files.set(key, !key || (files.has(key) && files.get(key) !== file) ? undefined : file);
      }
    }
    return files.get(keyOf(target));
  };
}

export function guessesFor(pages: Page[], sources: string[]): Guesses {
  const ofPages = (): string[][] =>
    pages.flatMap((page) => [stemOf(page.file), declaredName(page)].map((name) => [name, page.file]));
  const ofAll = (): string[][] => [...ofPages(), ...sources.map((file) => [stemOf(file), file])];
  // A hyphen before a number may be a minus sign or a range, unless a letter stands before it.
  const exactly = (name: string): string =>
    folded(name.replace(/\.md$/i, "")).replace(/(?<=\p{L})[\s_-]+(?=.)|(?<=.)[\s_-]+(?=\p{L})/gu, " ");
  const likely = guesser(ofAll, (name) => slugOf(name).replaceAll("-", ""));
  return { certain: guesser(ofPages, exactly), likely: (target) => likely(stemOf(target)) };
}
