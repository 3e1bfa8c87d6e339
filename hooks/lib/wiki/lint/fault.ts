import { vaultPath, type Vault } from "../vault.ts";
import { shortLine } from "../text.ts";

export interface Fault {
  kind: "broken-link" | "orphan" | "frontmatter" | "missing-source" | "altered-source" | "stale";
  file: string;
  line?: number;
  message: string;
  /** What might mend it. It can change while the fault stays the same. */
  hint?: string;
  /** The newer version of a source, if that is why the page is stale. */
  successor?: string;
}

export function faultLine(vault: Vault, { kind, file, line, message, hint }: Fault): string {
  return shortLine(
    `${vaultPath(vault, file)}${line ? `:${line}` : ""}: ${kind}: ${message}${hint ? `. ${hint}` : ""}`,
    500,
  );
}
