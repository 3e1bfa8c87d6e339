import type * as z from "zod/mini";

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
