/** A timer cannot interrupt synchronous work, so walks and child processes look at this deadline themselves. */
let current = { endsAt: Infinity, message: "" };

/** Sets a deadline, unless an earlier one holds. Returns a function that lifts it. */
export function setDeadline(seconds: number, message: string): () => void {
  const outer = current;
  const endsAt = Date.now() + seconds * 1000;
  if (endsAt < outer.endsAt) current = { endsAt, message };
  return () => void (current = outer);
}

/** Runs synchronous work under a deadline. */
export function withDeadline<Result>(seconds: number, message: string, work: () => Result): Result {
  const lift = setDeadline(seconds, message);
  try {
    return work();
  } finally {
    lift();
  }
}

export function checkDeadline(): void {
  if (Date.now() >= current.endsAt) throw new Error(current.message);
}

/** A child process's time-out, cut to the time that is left. Throws when none is. */
export function timeoutWithinDeadline(wantedMs: number): number {
  checkDeadline();
  return Math.max(1, Math.min(wantedMs, Math.ceil(current.endsAt - Date.now())));
}
