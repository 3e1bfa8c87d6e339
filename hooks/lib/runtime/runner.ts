/** `node run.cjs <event> <hook>...` runs the named scripts beside it in one process. */
import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { sep } from "node:path";
import { messageOf } from "../errors.ts";
import type { AnyHook } from "../hook.ts";
import { cachedLoader, type Chunk, CLOSING, OPENING, versionOf } from "./cached-loader.ts";
import type { LoadedHook } from "./dispatch.ts";
import { kindOfInput, readInput } from "./protocol/input.ts";
import type { BrokenHook, respond } from "./respond.ts";

export interface PackLayout {
  /** The chunk that exports `respond`, relative to the runner. */
  runtime: string;
  /** Needed when a script is too broken to say that it is a guard. */
  guards: string[];
}

function chunkOnDisk(file: string): Chunk {
  const version = versionOf(file);
  const bytes = Buffer.concat([Buffer.from(OPENING), readFileSync(file), Buffer.from(CLOSING)]);
  // The same text either way, and the built files are all ASCII, which latin1 reads ten times faster.
  return { version, wrapped: bytes.toString(isAscii(bytes) ? "latin1" : "utf8") };
}

export function run(folder: string, layout: PackLayout, nodeRequire: NodeJS.Require): Promise<never> {
  const [eventName = "", ...names] = process.argv.slice(2);
  const input = readInput();
  const load = cachedLoader(kindOfInput(input), nodeRequire, chunkOnDisk);
  const hooks: LoadedHook[] = [];
  const broken: BrokenHook[] = [];
  for (const name of names) {
    const script = `${folder}${sep}${name}.cjs`;
    try {
      const { hook } = load(script) as { hook?: AnyHook };
      if (!hook) throw new Error("it exports no hook");
      hooks.push({ hook, script });
    } catch (cause) {
      const error = `${script} does not load (${messageOf(cause)}). Restore it, or install hookpack again.`;
      broken.push({ name, guard: layout.guards.includes(name), error });
    }
  }
  const runtime = load(`${folder}${sep}${layout.runtime.replace("/", sep)}`) as { respond: typeof respond };
  return runtime.respond(input, hooks, broken, eventName);
}
