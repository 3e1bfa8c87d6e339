import { statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../system/files.ts";
import { projectFiles } from "../../project/project-files.ts";

const REHEARSAL_MS = 1500;
const MAX_RUNS = 40;
const SMALL_ENOUGH = 30_000;

let isRehearsed = false;

/** A tool written in JavaScript runs several times faster once it has seen some of the project's code. */
export async function rehearse(
  project: string,
  run: (path: string, text: string) => Promise<unknown>,
): Promise<void> {
  if (isRehearsed) return;
  isRehearsed = true;
  const code = projectFiles(project).filter((path) => /(?<!\.config|\.d)\.[cm]?[jt]sx?$/.test(path));
  const stride = Math.ceil(code.length / MAX_RUNS);
  const samples = code.filter(
    (path, index) =>
      index % stride === 0 && (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) < SMALL_ENOUGH,
  );
  const deadline = Date.now() + REHEARSAL_MS;
  for (let count = 0; count < MAX_RUNS && Date.now() < deadline; count++) {
    const path = samples[count % samples.length];
    await (path ? run(path, readText(path) ?? "") : run(join(project, "sample.ts"), ""));
  }
}
