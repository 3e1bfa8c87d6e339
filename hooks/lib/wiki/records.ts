/** The vault's two record files hold one JSON object a line, so that git can merge them. */
import { readText } from "../system/files.ts";

const FORMAT = 1;

export function recordLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify({ v: FORMAT, ...record })}\n`).join("");
}

/** Passes over what is no record, such as a line cut short or git's conflict marks. */
export function parseRecord<Record>(line: string): Record | undefined {
  try {
    return line.startsWith("{") ? (JSON.parse(line) as Record) : undefined;
  } catch {
    return undefined;
  }
}

export function readRecords<Record extends { file: string }>(path: string): Record[] {
  return (readText(path) ?? "").split("\n").flatMap((line) => {
    const record = parseRecord<Record & { v: number }>(line);
    if (record && record.v > FORMAT) throw new Error(`${path} is from a newer hookpack. Update this one.`);
    return typeof record?.file === "string" ? [record] : [];
  });
}
