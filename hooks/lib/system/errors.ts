/** A wrong call of a command: exit code 2. */
export class UsageError extends Error {
  // The CLI and a hook's script each bundle this class, so `instanceof` fails between them.
  readonly code = "USAGE";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call failed with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** The result of synchronous work, or undefined if it throws. */
export function ignoringErrors<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
