/** A timer cannot interrupt synchronous work, so walks and child processes look at this deadline themselves. */
const deadlines = new Set<{ endsAt: number; message: string }>();
let current = { endsAt: Infinity, message: "" };

function findEarliest(): void {
  current = { endsAt: Infinity, message: "" };
  for (const each of deadlines) if (each.endsAt < current.endsAt) current = each;
}

/** Sets a deadline for the whole process, where the earliest holds. Returns a function that lifts it, in any order. */
export function setDeadline(seconds: number, message: string): () => void {
  const deadline = { endsAt: Date.now() + seconds * 1000, message };
  deadlines.add(deadline);
  findEarliest();
  return () => {
    deadlines.delete(deadline);
    findEarliest();
  };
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

let eventStart = 0;

/** For a process that answers more than one event. */
export function startEvent(): void {
  eventStart = process.uptime();
}

/** How long ago the client handed this event over. */
export function eventAgeMs(): number {
  return (process.uptime() - eventStart) * 1000;
}
