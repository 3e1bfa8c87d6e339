import { vi } from "vitest";

/** Waits for what another process brings about. */
export const eventually = <Value>(check: () => Value) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
