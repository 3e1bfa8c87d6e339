import which from "which";

/** The full path of a program on PATH, or undefined when there is none. */
export function findProgram(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined;
}
