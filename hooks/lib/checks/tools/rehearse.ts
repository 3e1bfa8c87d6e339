import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readText, statOf } from "../../system/files.ts";
import { projectFiles } from "../../project/project-files.ts";
import { packageAround } from "../warming.ts";
import type { ServiceContext } from "../worker/service.ts";

const CODE = /(?<!\.config|\.d)\.[cm]?[jt]sx?$/;
const REHEARSAL_MS = 3000;
const MAX_RUNS = 40;
const SMALL_ENOUGH = 30_000;

const rehearsed = new Set<string>();

/** A tool written in JavaScript runs several times faster once it has seen some of the package's code. */
export async function rehearse(
  folder: string,
  { isAwaited }: ServiceContext,
  run: (path: string, text: string) => Promise<unknown>,
): Promise<void> {
  if (rehearsed.has(folder)) return;
  rehearsed.add(folder);
  // For a file of a package further down, a tool may load that package's whole program.
  const code = projectFiles(folder).filter(
    (path) => CODE.test(path) && packageAround(folder, dirname(path)) === folder,
  );
  const stride = Math.ceil(code.length / MAX_RUNS);
  const samples = code.filter(
    (path, index) => index % stride === 0 && (statOf(path)?.size ?? Infinity) < SMALL_ENOUGH,
  );
  const deadline = Date.now() + REHEARSAL_MS;
  for (let count = 0; count < MAX_RUNS && Date.now() < deadline; count++) {
    const path = samples[count % samples.length];
    await (path ? run(path, readText(path) ?? "") : run(join(folder, "sample.ts"), ""));
    // Lets the news of a waiting call in.
    await setImmediate();
    if (isAwaited()) return;
  }
}
