/** What the search for leaks reports. */
import type { Credential } from "../credentials.ts";
import type { SecretFileKind } from "../secret-files.ts";

/** Where secrets come from. `name` is fit for a message. */
export interface SecretSource {
  name: string;
  /** `search` is a file that a search of a folder comes across, and `program` a tool such as `gh auth token`. */
  kind: SecretFileKind | "listed file" | "search" | "variable" | "program" | "compose file";
}

/** Secrets that would end up where they should not. */
export type Leak =
  | { to: "conversation"; from: SecretSource }
  | { to: "network"; from: SecretSource | Credential[] }
  /** A file that git tracks, or would after `git add`. `file` is its name for a message. */
  | { to: "tracked file"; file: string; from: SecretSource | Credential[] }
  | { to: "index" | "commit"; files: string[] };

/** The project, and the patterns of the files that are secret besides the known ones, or never are. */
export interface SecretScope {
  project: string;
  options: { files: string[]; allow: string[] };
}
