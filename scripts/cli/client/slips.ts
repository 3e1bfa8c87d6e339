import { editDistance } from "../../../hooks/lib/system/text.ts";

const letters = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
const sorted = (text: string): string => text.split("").sort().join("");

/**
 * The known name that `name` misspells: by its case, by one letter or by their order.
 * Anything further off may be a name that is newer than the tables.
 */
export function slipFor(name: string, known: readonly string[]): string | undefined {
  const typed = letters(name);
  const isClose = (each: string): boolean =>
    sorted(each) === sorted(typed) || (typed.length > 3 && editDistance(typed, each) === 1);
  return known.find((each) => letters(each) === typed) ?? known.find((each) => isClose(letters(each)));
}
