import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { confirmedCalls } from "../../../../hooks/lib/clients/transcript.ts";

test.for([
  ["The file /p/permissions.ts has been updated.", false],
  ["Claude requested permissions to write to /p/permissions.ts", true],
] as const)("after %j, whether the log waits for the client's record is %s", async ([response, waits]) => {
  const event: any = { calls: [{ id: "a", kind: "edit", path: "/p/permissions.ts", response }] };
  expect(await Promise.race([confirmedCalls(event).then(() => false), setImmediate(true)])).toBe(waits);
});
