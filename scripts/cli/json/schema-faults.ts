import type * as z from "zod/mini";
import { describeIssue } from "../../../hooks/lib/runtime/validate.ts";
import { faultAt, type FileFault, type JsonDocument, type JsonPath, valueAt } from "./document.ts";

/** Where and why the value at `path` does not fit `schema`. */
export function schemaFaults(
  document: JsonDocument,
  schema: z.ZodMiniType,
  path: JsonPath = [],
): FileFault[] {
  const issues = schema.safeParse(valueAt(document, path)).error?.issues ?? [];
  return issues.map((issue) => {
    const place = [...path, ...(issue.path as JsonPath)];
    if (issue.code === "unrecognized_keys") {
      return faultAt(document, [...place, issue.keys[0]!], "is not a known key here.");
    }
    const isMissing = valueAt(document, place) === undefined;
    return faultAt(document, place, isMissing ? "is missing." : `${describeIssue(issue)}.`);
  });
}

export function checked<Schema extends z.ZodMiniType>(
  document: JsonDocument,
  schema: Schema,
): z.output<Schema> {
  const [fault] = schemaFaults(document, schema);
  if (fault) throw fault;
  return schema.parse(document.value);
}
