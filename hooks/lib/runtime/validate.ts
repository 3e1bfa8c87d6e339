import type * as z from "zod/mini";
import type { OptionSchema } from "../api/hook.ts";

type Issue = z.core.$ZodIssue;

/** One line for a validation failure. It never quotes the value, which may be a secret. */
export function describeIssue(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      return `must be of type ${issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "too_small":
      return `is too small (the limit is ${issue.minimum})`;
    case "too_big":
      return `is too big (the limit is ${issue.maximum})`;
    case "unrecognized_keys":
      return `has the unknown key "${issue.keys[0]}"`;
    default:
      return issue.message === "Invalid input" ? "is not valid" : issue.message;
  }
}

/** The value as the schema reads it, or the end of a sentence that says what is wrong with it. */
export function validate(schema: OptionSchema, input: unknown): { value?: unknown; fault?: string } {
  const result = schema["~standard"].validate(input);
  if (result instanceof Promise) {
    // Zod answers with a promise when a schema throws or is async. Run directly, it throws the cause.
    result.catch(() => {});
    (schema as z.ZodMiniType).parse(input);
  }
  const { value, issues: [issue] = [] } = result as { value?: unknown; issues?: Issue[] };
  if (!issue) return { value };
  return { fault: `${issue.path.length > 0 ? `at ${issue.path.join(".")} ` : ""}${describeIssue(issue)}.` };
}
