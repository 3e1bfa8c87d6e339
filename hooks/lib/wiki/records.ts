/** The vault's two record files hold one JSON object a line, so that git can merge them. */
import { ignoringErrors } from "../system/errors.ts";
import { readText } from "../system/files.ts";

const FORMAT = 1;

export function recordLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify({ v: FORMAT, ...record })}\n`).join("");
}

/** Undefined for a line that is not a JSON object, such as one cut short or git's conflict marks. */
export function parseRecord<Record>(line: string): Record | undefined {
  return line.startsWith("{") ? ignoringErrors(() => JSON.parse(line) as Record) : undefined;
}

export function readRecords<Record extends { file: string }>(path: string): Record[] {
  return (readText(path) ?? "").split("\n").flatMap((line) => {
    const record = parseRecord<Record & { v: number }>(line);
    if (record && record.v > FORMAT) throw new Error(`${path} is from a newer hookpack. Update this one.`);
    return typeof record?.file === "string" ? [record] : [];
  });
}
