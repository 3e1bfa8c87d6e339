import { vaultPath, type Vault } from "../vault.ts";
import { shortLine } from "../text.ts";

export interface Fault {
  kind: "broken-link" | "orphan" | "frontmatter" | "missing-source" | "altered-source" | "stale";
  file: string;
  line?: number;
  message: string;
}

export function faultLine(vault: Vault, { kind, file, line, message }: Fault): string {
  return shortLine(`${vaultPath(vault, file)}${line ? `:${line}` : ""}: ${kind}: ${message}`, 500);
}
