/** Works out, before a command line runs, what it will leave in the files that it writes. */
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { ignoringErrors } from "../system/errors.ts";
import { runProgram } from "../system/run-program.ts";
import type { EventContext } from "../api/hook.ts";
import { analysisOf } from "../shell/analyse.ts";
import { type Analysis, type FileEffect, localWrites } from "../shell/analysis.ts";
import { realStats } from "../shell/real-disk.ts";
import { isKnown } from "../shell/words.ts";

/** A program's output, which owes nothing to what the file held. */
export const OUTPUT = "output";
/** Undefined when it cannot be told. */
export type Content = Buffer | typeof OUTPUT | undefined;

const MAX_BYTES = 2 << 20;
const SED_TIME_MS = 1000;
const MAX_WRITES_PER_CALL = 50;

/** Undefined for what cannot be followed: a folder, a large file. */
export function contentAt(path: string): Buffer | undefined {
  const stats = realStats(path);
  return stats?.isFile() && stats.size <= MAX_BYTES ? ignoringErrors(() => readFileSync(path)) : undefined;
}

/** The arguments of a `sed -i` without `-i` and its files. Undefined if it has any but the plain options. */
export function sedAsFilter(words: string[]): string[] | undefined {
  const [flags, scripts, operands]: [string[], string[], string[]] = [[], [], []];
  for (let word; (word = words.shift()) !== undefined;) {
    const [, letters, last] = /^-([Ernsuz]*)(e|i.*|)$/.exec(word) ?? [];
    if (letters) flags.push(`-${letters}`);
    if (last === "e" || word === "--expression") scripts.push(words.shift() ?? "");
    else if (!word.startsWith("-")) operands.push(word);
    else if (letters === undefined && !/^--(?:in-place|$)/.test(word)) return undefined;
  }
  return [...flags, ...(scripts.length > 0 ? scripts : operands.slice(0, 1)).flatMap((each) => ["-e", each])];
}

/** GNU sed's --sandbox refuses a script that would read, write or run anything. Other seds refuse the flag. */
function afterSed(words: string[], input: Buffer, deadline: number): Content {
  const timeout = deadline - Date.now();
  const args = timeout > 0 && words.every(isKnown) && sedAsFilter(words.slice(1));
  if (!args) return undefined;
  const options = { cwd: tmpdir(), input, timeout, maxBuffer: MAX_BYTES };
  const { status, stdout } = runProgram("sed", ["--sandbox", ...args], options);
  return status === 0 ? stdout : undefined;
}

function fillsFile({ kind }: FileEffect): boolean {
  return kind === "create" || kind === "overwrite" || kind === "append" || kind === "edit";
}

/** For each file, the contents that `writes` give it, in order. `known` has results that are worked out already. */
export function foresee(writes: FileEffect[], known?: Map<FileEffect, Content>): Map<string, Content[]> {
  const contents = new Map<string, Content[]>();
  const latest = (path: string): Content =>
    contents.has(path) ? contents.get(path)!.at(-1) : contentAt(path);
  const deadline = Date.now() + SED_TIME_MS;

  function result({ kind, path, source, text, command }: FileEffect): Content {
    const written = text !== undefined && isKnown(text) ? Buffer.from(text) : undefined;
    if (kind === "create" || kind === "overwrite") return source ? latest(source) : (written ?? OUTPUT);
    const old = latest(path);
    if (old === undefined || old === OUTPUT) return old;
    if (command.name === "sed" && kind === "edit") return afterSed(command.words, old, deadline);
    return written && (kind === "append" || text === "") ? Buffer.concat([old, written]) : undefined;
  }

  for (const write of writes.filter(fillsFile))
    contents.set(write.path, [...(contents.get(write.path) ?? []), known?.get(write) ?? result(write)]);
  return contents;
}

/** The writes of a command line that are followed. */
export function fillingWrites(analysis: Analysis): FileEffect[] {
  return localWrites(analysis)
    .filter((write) => fillsFile(write) && isKnown(write.path))
    .slice(0, MAX_WRITES_PER_CALL);
}

/** For `shared`, since it starts `sed`: what this event's command will leave. */
export async function foreseeCall(
  _event: unknown,
  _project: string,
  shared: EventContext["shared"],
): Promise<Map<string, Content[]> | undefined> {
  const writes = fillingWrites(await analysisOf({ shared }));
  return ignoringErrors(() => foresee(writes));
}
