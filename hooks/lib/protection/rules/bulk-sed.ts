/** What a `sed -i` over many files will leave. Starting sed for each would take longer than a rule may. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Content, contentAt, sedAsFilter } from "../../changes/foresee.ts";
import type { FileEffect } from "../../shell/analysis.ts";
import { isKnown } from "../../shell/words.ts";
import { memoized } from "../../system/memoized.ts";
import { inTempFolder } from "../../system/temp-folder.ts";
import { runProgram } from "../../system/run-program.ts";

/** Fewer files get a start each, which needs no copy of them on the disk. */
const MANY_FILES = 50;
/** For one command line, which has a limit. */
const MAX_FILES = 2000;
const LIMIT_MS = 2000;

function onCopies(args: string[], writes: FileEffect[]): [FileEffect, Content][] {
  return inTempFolder("sed", (cwd) => {
    const copies = writes.flatMap((write, index) => {
      const [name, content] = [String(index), contentAt(write.path)];
      if (content) writeFileSync(join(cwd, name), content);
      return content ? { write, name } : [];
    });
    const words = ["--sandbox", "-i", ...args, ...copies.map(({ name }) => name)];
    const { status } = runProgram("sed", words, { cwd, timeout: LIMIT_MS });
    return status === 0 ? copies.map(({ write, name }) => [write, contentAt(join(cwd, name))]) : [];
  });
}

/** Takes the edits of files that the command line changes in no other way, wherever many share one script. */
export function editedInBulk(writes: FileEffect[]): Map<FileEffect, Content> {
  const writesTo = memoized((): FileEffect[] => []);
  for (const write of writes) writesTo(write.path).push(write);
  const scripts = new Map<unknown, string | undefined>();
  const byScript = new Map<string, FileEffect[]>();
  for (const write of writes) {
    const { kind, path, command } = write;
    if (command.name !== "sed" || kind !== "edit" || writesTo(path).length > 1) continue;
    if (!scripts.has(command))
      scripts.set(
        command,
        command.words.every(isKnown) ? sedAsFilter(command.words.slice(1))?.join("\0") : undefined,
      );
    const script = scripts.get(command);
    if (script && !byScript.get(script)?.push(write)) byScript.set(script, [write]);
  }
  const results: [FileEffect, Content][][] = [];
  for (const [script, all] of byScript)
    if (all.length >= MANY_FILES)
      while (all.length > 0) results.push(onCopies(script.split("\0"), all.splice(0, MAX_FILES)));
  return new Map(results.flat());
}
