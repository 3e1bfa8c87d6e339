/** The settings that a project gives Prettier in its package scripts, as in `prettier --single-quote --write .`. */
import { extname, resolve } from "node:path";
import type * as Prettier from "prettier";
import { callsOf, sharedBy, sharedFiles, sharedValues } from "../tools/script-calls.ts";

export interface Flags {
  config?: string;
  ignoreFiles: string[];
  plugins: string[];
  style: Prettier.Options;
}

/** The endings in a pattern such as `*.md` or `*.{ts,tsx}`. */
const ENDINGS = /(?<=\*\.)(?:\w+|\{[\w,]+\})(?![^\s"'])/g;

/** They come from the nearest of `packages` with a call that may be meant for such a file. */
export async function flagsFor(prettier: typeof Prettier, path: string, packages: string[]): Promise<Flags> {
  const isMeant = (call: string): boolean =>
    call.match(ENDINGS)?.join().split(/\W/).includes(extname(path).slice(1)) ?? true;
  const callsIn = (folder: string): string[] => callsOf("prettier", folder).filter(isMeant);
  const folder = packages.find((each) => callsIn(each).length > 0);
  if (!folder) return { ignoreFiles: [], plugins: [], style: {} };
  const calls = callsIn(folder);
  const style: Prettier.Options = {};
  for (const { name, type } of (await prettier.getSupportInfo()).options) {
    const flag = name!.replace(/[A-Z]/g, "-$&").toLowerCase();
    const [value] =
      type === "boolean"
        ? sharedBy(calls, `--(?:no-)?${flag}(?:=\\w+)?(?!\\S)`).map((text) => !/^--no-|=false/.test(text))
        : sharedValues(calls, `--${flag}`);
    // A parser suits only the files that the call names.
    if (value !== undefined && name !== "parser") style[name!] = type === "int" ? Number(value) : value;
  }
  return {
    config: sharedFiles(calls, "--config", folder)[0],
    ignoreFiles: sharedFiles(calls, "--ignore-path", folder),
    plugins: sharedValues(calls, "--plugin").map((name) => (name[0] === "." ? resolve(folder, name) : name)),
    style,
  };
}
