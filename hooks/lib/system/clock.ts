let eventStart = 0;

/** For a process that answers more than one event. */
export function startEvent(): void {
  eventStart = process.uptime();
}

/** How long ago the client handed this event over. */
export function eventAgeMs(): number {
  return (process.uptime() - eventStart) * 1000;
}
