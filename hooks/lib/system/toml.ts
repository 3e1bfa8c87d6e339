import { ignoringErrors } from "./errors.ts";
import { readText } from "./files.ts";

/** As the project wrote it, so nothing about a value's type is certain. */
export interface Table {
  [key: string]: Table | undefined;
}

/** A TOML file's top table, or undefined without the file. One that does not parse counts as empty. */
export async function readToml(path: string): Promise<Table | undefined> {
  const text = readText(path);
  if (text === undefined) return undefined;
  const { parse } = await import("smol-toml");
  return ignoringErrors(() => parse(text) as Table) ?? {};
}
