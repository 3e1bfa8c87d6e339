/** The text of PDFs, from Poppler's pdftotext. It is kept in the person's state folder, not in the vault. */
import { join } from "node:path";
import { findProgram } from "../../system/find-program.ts";
import { runProgram } from "../../system/run-program.ts";
import { deriveFromFiles } from "../file-cache.ts";
import type { Vault } from "../vault.ts";

/** By file, with a form feed after each page. A PDF that has no text to give is left out. */
export function pdfTexts(vault: Vault, files: string[]): Map<string, string> {
  const program = findProgram("pdftotext");
  if (!program) return new Map();
  const textOf = (file: string): string => {
    const args = ["-q", "-enc", "UTF-8", "-eol", "unix", join(vault.root, file), "-"];
    const run = runProgram(program, args, { timeout: 30_000, maxBuffer: 1 << 26 });
    return run.stdout?.toString() ?? "";
  };
  const texts = deriveFromFiles(vault, "pdf-texts-1.json", files, textOf);
  return new Map(texts.filter(({ value }) => value.trim()).map(({ file, value }) => [file, value]));
}
