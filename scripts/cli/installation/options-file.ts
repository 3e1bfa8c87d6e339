/** A preset's options go where the user has set none, and leave again unless the user has changed them. */
import { isDeepStrictEqual } from "node:util";
import { valueAt } from "../json/document.ts";
import { type Draft, removeValue, setValue } from "../json/splice.ts";
import type { Lock, Sections } from "./lock.ts";
import { OPTIONS_SCHEMA } from "./file-names.ts";

type Added = Pick<Lock["added"], "options" | "schema">;

function settingsOf(sections: Sections): { hook: string; key: string; value: unknown }[] {
  return Object.entries(sections).flatMap(([hook, options]) =>
    Object.entries(options).map(([key, value]) => ({ hook, key, value })),
  );
}

/** `schema` is the address for `$schema`, while there is one. */
export function planOptions(
  file: Draft,
  before: Added,
  wanted: Sections,
  schema: string | undefined,
): Added & { draft: Draft } {
  let draft = file;
  const isUntouched = (hook: string, key: string): boolean =>
    isDeepStrictEqual(valueAt(file, [hook, key]), before.options[hook]?.[key]);
  const addsSchema = schema !== undefined && file.value.$schema === undefined;
  if (addsSchema) draft = setValue(draft, ["$schema"], schema);

  const options: Sections = {};
  for (const { hook, key, value } of settingsOf(wanted)) {
    const present = valueAt(file, [hook, key]);
    if (present !== undefined && !isUntouched(hook, key)) continue;
    if (!isDeepStrictEqual(present, value)) draft = setValue(draft, [hook, key], value);
    options[hook] = { ...options[hook], [key]: value };
  }
  for (const { hook, key } of settingsOf(before.options)) {
    if (wanted[hook]?.[key] === undefined && isUntouched(hook, key)) draft = removeValue(draft, [hook, key]);
  }
  if (before.schema && !schema && String(file.value.$schema).endsWith(OPTIONS_SCHEMA))
    draft = removeValue(draft, ["$schema"]);
  return { draft, options, schema: addsSchema || (before.schema && schema !== undefined) };
}
