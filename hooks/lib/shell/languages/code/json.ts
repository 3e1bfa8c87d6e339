/** The settings that a script reads from a JSON file. */
import { ignoringErrors } from "../../../system/errors.ts";
import { asText, listOf, type Script, UNKNOWN_VALUE, type Value } from "./values.ts";

/** A longer file holds data, not settings. */
const MAX_LENGTH = 64_000;

/** No part is exact, since the script may go on to change it. */
function valueOf(data: unknown): Value {
  if (typeof data === "string") return asText([data]);
  if (Array.isArray(data)) return listOf(data.map(valueOf));
  const fields = new Map(Object.entries(data ?? {}).map(([key, each]) => [key, valueOf(each)]));
  return { ...UNKNOWN_VALUE, name: "Dict", fields };
}

export function readJson({ call, mayBeStale }: Script, paths: string[]): Value | undefined {
  const text = paths.length === 1 && !mayBeStale && call.readFile(paths[0]!);
  return text && text.length < MAX_LENGTH ? ignoringErrors(() => valueOf(JSON.parse(text))) : undefined;
}
