import { shown, type Vault } from "../vault.ts";
import { shortLine } from "../wording.ts";

export interface Fault {
  kind: "broken-link" | "orphan" | "frontmatter" | "missing-source" | "altered-source" | "stale";
  file: string;
  line?: number;
  message: string;
}

/** The same for a fault that has only moved to another line. */
export function faultKey({ kind, file, message }: Fault): string {
  return `${kind} ${file} ${message}`;
}

export function faultLine(vault: Vault, { kind, file, line, message }: Fault): string {
  return shortLine(`${shown(vault, file)}${line ? `:${line}` : ""}: ${kind}: ${message}`, 500);
}
