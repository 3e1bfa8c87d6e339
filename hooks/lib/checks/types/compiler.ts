/** What the check needs of a compiler, and how the project's own is found. */
import { findPackage } from "../tools/find.ts";
import type { Diagnostic } from "./diagnostics.ts";
import type { View } from "./view.ts";

export interface Links {
  /** The file that each import leads to, or undefined where it leads to none. */
  imports: (string | undefined)[];
  /** Files that do not import this one may depend on it. */
  isGlobal: boolean;
}

/** The program of one tsconfig file. */
export interface Program {
  /** Reads the `edited` files again, or without them everything. Returns all of the program's files. */
  load: (edited?: string[]) => string[];
  links: (file: string) => Links;
  /** The file's declarations as text, if they can be had. */
  declarations: (file: string) => string | undefined;
  check: (files: string[]) => Diagnostic[];
  checkSetup: () => Diagnostic[];
  /** Missing global types. TypeScript 7 checks every file to find them. */
  checkGlobals: () => Diagnostic[];
  close: () => void;
}

export type Compiler = (config: string, view: View) => Program;

export const findTypeScript = (folder: string): string | undefined => findPackage("typescript", folder);
