import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Catalog } from "../catalog.ts";

/** The built `dist` folder. The CLI's own chunks lie in it or in its `cli` folder. */
export function distFolder(): string {
  return basename(__dirname) === "cli" ? dirname(__dirname) : __dirname;
}

export function readCatalog(): Catalog {
  return JSON.parse(readFileSync(join(distFolder(), "catalog.json"), "utf8")) as Catalog;
}
