/** Faults of an options file that belong to no one hook. */
import { isRecord } from "../system/records.ts";
import { suggestion } from "../system/text.ts";
import { type Layer, memoryIn } from "./options.ts";

const SHAPE = `Write each option under its hook's name, as in { "<hook>": { "<option>": … } }.`;

/** Files that could not be read, and sections that look like a slip for one of these hooks or fit no hook. */
export function layerProblems(layers: Layer[], hookNames: string[]): string[] {
  return layers.flatMap((layer) => {
    const { file, sections, problem } = layer;
    if (problem) return [problem];
    return Object.keys(sections).flatMap((name) => {
      if (name === "worker" && !hookNames.includes(name))
        return memoryIn(layer)
          ? []
          : `${file}: "worker" takes "memoryMb", a number above 0, and only in your user options. It is ignored.`;
      // A key such as "$schema" or "//" is no option.
      if (hookNames.includes(name) || !/^[a-z]/i.test(name)) return [];
      const hint = suggestion(name, hookNames);
      if (hint) return `${file}: "${name}" is not a hook.${hint}`;
      // Any other object may be for a hook that runs elsewhere. "hooks" is a preset's key, and a text is a remark.
      const isValid = name !== "hooks" && (isRecord(sections[name]) || typeof sections[name] === "string");
      return isValid ? [] : `${file}: "${name}" is ignored. ${SHAPE}`;
    });
  });
}

/** A string with the colon that makes it a key, a comment, or a brace. */
const TOKEN = /"((?:\\.|[^"\\])*)"(\s*:)?|\/\/.*|\/\*[^]*?\*\/|[{}]/g;

/** The keys of a valid JSON text that are already in their object. A parser drops the earlier value silently. */
export function repeatedKeys(text: string): { key: string; line: number }[] {
  const objects: Set<string>[] = [];
  const repeats = [];
  for (const { 0: token, 1: key = "", 2: colon, index } of text.matchAll(TOKEN)) {
    if (token === "{") objects.push(new Set());
    if (token === "}") objects.pop();
    // A key such as "//" is a comment.
    if (!colon || !/^[a-z.]/i.test(key)) continue;
    if (objects.at(-1)!.has(key)) repeats.push({ key, line: text.slice(0, index).split("\n").length });
    objects.at(-1)!.add(key);
  }
  return repeats;
}

export function repeatProblems(layers: Layer[]): string[] {
  return layers.flatMap(({ file, text = "" }) =>
    repeatedKeys(text).map(
      ({ key, line }) =>
        `${file}: "${key}" is written again at line ${line}, so the earlier one is ignored. Join the two.`,
    ),
  );
}
