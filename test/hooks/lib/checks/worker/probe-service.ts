/** A service that behaves as well or as badly as a test asks. */
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync, writeSync } from "node:fs";

export const who = () => ({ service: process.pid, parent: process.ppid, cwd: process.cwd() });
export const echo = (input) => input;
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms, `slept ${ms}`));
export const touch = (file) => writeFileSync(file, "");
export const crash = () => process.exit(3);
export const startChild = () => spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]).pid;

export function fail() {
  throw new Error("no such luck");
}

export function spin() {
  for (;;);
}

export function print() {
  console.log("noise");
  writeSync(1, "noise");
  writeSync(2, "noise");
  return "printed";
}

let tool;
export function readTool(file, { restartOnChange }) {
  restartOnChange(file);
  return (tool ??= readFileSync(file, "utf8"));
}

export async function untilAwaited(_, { isAwaited }) {
  while (!isAwaited()) await sleep(10);
}
