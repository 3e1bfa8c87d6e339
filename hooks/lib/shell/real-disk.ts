/** Looks at the disk and throws only at the deadline: what cannot be read is as good as absent to the command too. */
import { lstatSync, type Stats } from "node:fs";
import { checkDeadline } from "../system/deadline.ts";
import { ignoringErrors } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { diskPath } from "../system/raw-names.ts";
import { UNKNOWN } from "./words.ts";

export const MAX_WALKED_ENTRIES = 200_000;
const MAX_TEXT_BYTES = 1 << 20;

export function realStats(path: string): Stats | undefined {
  checkDeadline();
  return ignoringErrors(() => lstatSync(diskPath(path), { throwIfNoEntry: false }));
}

export function realText(path: string): string {
  const isSmall = (realStats(path)?.size ?? 0) <= MAX_TEXT_BYTES;
  return (isSmall ? ignoringErrors(() => readText(path)) : undefined) ?? UNKNOWN;
}
