/** A small shop to spend the day in. Its packages are links to this repository's, so an install needs no network. */
import { delimiter, join, resolve } from "node:path";
import { fs } from "zx";
import type { Language } from "./languages.ts";
import type { FileTools, Step } from "../steps.ts";

export interface Project {
  name: string;
  preset: string;
  language: Language;
  /** What it has beside the shop's own code. Objects are JSON. */
  files: Record<string, string | object>;
  /** The folders of the library and of the code that uses it, and how each is imported. */
  library: { folder: string; module: (name: string) => string };
  app: { folder: string; module: (name: string) => string };
  testFile: (name: string) => string;
  /** Old code, with faults that are not the agent's. */
  legacy: string;
  manifest: string;
  lockfile: string;
  commands: Record<"install" | "format" | "build" | "lint" | "test" | "clean", string>;
  /** Work that only this kind of project has. */
  speciality: (tools: FileTools) => Step[];
}

export const tool = (name: string): string => fs.realpathSync(resolve("test/tools/node_modules", name));
export const own = (name: string): string => fs.realpathSync(resolve("node_modules", name));
export const NPMRC = "offline=true\nignore-scripts=true\naudit=false\nfund=false\nupdate-notifier=false\n";

/** Puts pnpm on PATH without the other test tools, of which one is an old client. */
export function addPnpm(folder: string, env: NodeJS.ProcessEnv): void {
  fs.ensureSymlinkSync(tool(".bin/pnpm"), join(folder, "bin/pnpm"));
  env.PATH = [join(folder, "bin"), env.PATH].join(delimiter);
}
