import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** All that a search of the state folder could show. */
export function storedText({ state }) {
  return readdirSync(state, { recursive: true, encoding: "utf8" })
    .map((name) => join(state, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
}
