/**
 * oxlint's command is a Node script around one native function, and nearly all of a run is Node's start. So one
 * process stays, and calls that function for each run. It prints to standard output, which a service has not got.
 */
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { join, parse } from "node:path";
import type { Readable, Writable } from "node:stream";
import { readPackageJson } from "../../project/package-manager.ts";
import { realPath } from "../../system/paths.ts";
import { fileStamp } from "../../system/files.ts";
import { jsonLine } from "../../system/json-line.ts";
import { findPackage } from "../tools/find.ts";

const END = "\0";

// The callbacks load plugins and configs that are scripts, which cannot be loaded twice. The fourth and fifth only
// announce the run.
const PROGRAM = `
const { lint } = require(process.argv[1]);
const giveUp = () => process.exit();
const callbacks = [giveUp, giveUp, giveUp, async () => {}, () => {}, giveUp, giveUp, giveUp];
const start = process.cwd();
readline.createInterface(process.stdin).on("line", async (line) => {
  const { args, cwd, PATH } = JSON.parse(line);
  process.env.PATH = PATH;
  process.chdir(cwd);
  await lint(args, ...callbacks);
  process.chdir(start);
  fs.writeSync(1, ${JSON.stringify(END)});
});`;

interface Warm {
  /** Which copy of oxlint it has loaded. */
  key: string;
  child: ChildProcessByStdio<Writable, Readable, null>;
  output: AsyncIterator<string, undefined>;
}

let warm: Warm | undefined;

/** The process for the copy of oxlint in `home`. One that has given up is not started again. */
export function warmOxlint(home: string): Warm | undefined {
  const folder = realPath(home);
  const key = folder + fileStamp(join(folder, "package.json"));
  if (warm?.key === key) return warm;
  warm?.child.kill();
  const [binding] = Object.keys(readPackageJson(folder)?.optionalDependencies ?? {}).flatMap(
    (name) => (name.startsWith("@oxlint/binding-") && findPackage(name, folder)) || [],
  );
  if (!binding) return (warm = undefined);
  const child = spawn(process.execPath, ["-e", PROGRAM, binding], {
    cwd: parse(folder).root,
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
  });
  child.on("error", () => {}).stdin.on("error", () => {});
  return (warm = { key, child, output: child.stdout.setEncoding("utf8")[Symbol.asyncIterator]() });
}

/** Undefined where the real command has to run: with a plugin or config that is a script, or an older release. */
export async function warmOutput(home: string, args: string[], cwd: string): Promise<string | undefined> {
  const oxlint = warmOxlint(home);
  if (!oxlint) return undefined;
  oxlint.child.stdin.write(jsonLine({ args, cwd, PATH: process.env.PATH }));
  for (let output = ""; ;) {
    const piece = (await oxlint.output.next().catch(() => undefined))?.value;
    if (piece === undefined) return undefined;
    output += piece;
    if (piece.endsWith(END)) return output.slice(0, -END.length).trim();
  }
}
