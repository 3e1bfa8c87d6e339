/**
 * The client ignores a reply that has other text around it, and lets the call run. An own hook's packages and
 * their programs can write to descriptor 1, so before they load, the reply moves to a descriptor of its own.
 * Exit code 2 would also survive such text, but can only refuse: it cannot ask, or hide a secret.
 */
import { spawnSync } from "node:child_process";
import { closeSync, fstatSync, openSync } from "node:fs";
import { outlet } from "../clients/wire.ts";
import { ignoringErrors } from "../system/errors.ts";

const SPARE = 3;

/** Node cannot copy a descriptor, so an entry's shell does. Git Bash passes no such copy on. */
function hasSpare(): boolean {
  const [output, spare] = [1, SPARE].map((descriptor) => ignoringErrors(() => fstatSync(descriptor)));
  if (process.platform === "win32" || !output || !spare) return false;
  return output.dev === spare.dev && output.ino === spare.ino && output.mode === spare.mode;
}

/** Without a spare descriptor, a second process that has one answers the event, and this one ends with it. */
export function makeReplySafe(): void {
  const { input } = outlet;
  if (input === undefined) return;
  outlet.input = undefined;
  if (process.env.HOOKPACK_SPARE_OUTPUT) delete process.env.HOOKPACK_SPARE_OUTPUT;
  else if (hasSpare()) {
    closeSync(1);
    // A file gets the lowest free descriptor.
    openSync("/dev/null", "w");
  } else {
    const { status } = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
      input,
      stdio: ["pipe", "ignore", 2, 1],
      env: { ...process.env, HOOKPACK_SPARE_OUTPUT: "1" },
      windowsHide: true,
    });
    process.exit(status ?? 1);
  }
  outlet.fd = SPARE;
}
