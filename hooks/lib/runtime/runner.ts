/** `node run.cjs <event> <hook>...` runs the named scripts beside it in one process. */
import { isAscii } from "node:buffer";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { sep } from "node:path";
import { messageOf } from "../system/errors.ts";
import type { AnyHook } from "../api/hook.ts";
import { cachedLoader, type Chunk, CLOSING, OPENING, versionOf } from "./cached-loader.ts";
import type { LoadedHook } from "./dispatch.ts";
import { kindOfInput, readInput } from "../clients/input.ts";
import type { BrokenHook, respond } from "./respond.ts";

type Runtime = { respond: typeof respond };

export interface PackLayout {
  /** A chunk that exports `respond`, for when no script loads. Relative to the runner. */
  runtime: string;
  /** Needed when a script is too broken to say that it is a guard. */
  guards: string[];
}

const REMEDY = "Run: hookpack update";

/** Reads straight into place between the wrapper's two halves, since every copy of a large chunk shows. */
function chunkOnDisk(file: string): Chunk {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${file} is missing. ${REMEDY}`);
  const bytes = Buffer.allocUnsafeSlow(OPENING.length + stats.size + CLOSING.length);
  const descriptor = openSync(file, "r");
  const end = OPENING.length + readSync(descriptor, bytes, OPENING.length, stats.size, 0);
  closeSync(descriptor);
  bytes.write(OPENING, 0, "latin1");
  const length = end + bytes.write(CLOSING, end, "latin1");
  // The same text either way, and the built files are all ASCII, which latin1 reads ten times faster.
  return {
    version: versionOf(stats),
    wrapped: bytes.toString(isAscii(bytes) ? "latin1" : "utf8", 0, length),
  };
}

export function run(folder: string, layout: PackLayout, nodeRequire: NodeJS.Require): Promise<never> {
  const [eventName = "", ...names] = process.argv.slice(2);
  const input = readInput();
  const load = cachedLoader(kindOfInput(input), nodeRequire, chunkOnDisk);
  const hooks: LoadedHook[] = [];
  const broken: BrokenHook[] = [];
  let respondWith: Runtime["respond"] | undefined;
  for (const name of names) {
    const script = `${folder}${sep}${name}.cjs`;
    try {
      const { hook, respond: own } = load(script) as { hook?: AnyHook } & Partial<Runtime>;
      if (!hook) throw new Error("it exports no hook");
      hooks.push({ hook, script });
      respondWith ??= own;
    } catch (cause) {
      const why = messageOf(cause).replace(`. ${REMEDY}`, "").replace(script, "it");
      const error = `${script} does not load (${why}). ${REMEDY}`;
      broken.push({ name, script, guard: layout.guards.includes(name), error });
    }
  }
  respondWith ??= (load(`${folder}${sep}${layout.runtime.replace("/", sep)}`) as Runtime).respond;
  return respondWith(input, hooks, broken, eventName);
}
