import { statSync } from "node:fs";
import { ignoringErrors } from "./errors.ts";

/** A text that differs once the file is written, replaced, created or removed. */
export function fileStamp(path: string): string {
  const stats = ignoringErrors(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
}
