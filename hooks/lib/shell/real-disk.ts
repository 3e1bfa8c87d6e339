/** Looks at the real disk. What cannot be read counts as absent, and these throw only at the deadline. */
import { lstatSync, type Stats } from "node:fs";
import { checkDeadline } from "../system/deadline.ts";
import { ignoringErrors } from "../system/errors.ts";
import { readSmallText } from "../system/files.ts";
import { diskPath } from "../system/raw-names.ts";
import { UNKNOWN } from "./words.ts";

export const MAX_WALKED_ENTRIES = 200_000;

export function realStats(path: string): Stats | undefined {
  checkDeadline();
  return ignoringErrors(() => lstatSync(diskPath(path), { throwIfNoEntry: false }));
}

export function realText(path: string): string {
  checkDeadline();
  return readSmallText(path) ?? UNKNOWN;
}
