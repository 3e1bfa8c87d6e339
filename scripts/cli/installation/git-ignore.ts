import { basename, join } from "node:path";
import { git } from "../../../hooks/lib/system/git.ts";
import { FILE_NAMES } from "./file-names.ts";
import { contentHash, type Hashes } from "./file-plan.ts";
import { type ShippedFile, shippedText } from "./shipped-files.ts";

const TEXT = "# No rule further up may keep a part of this folder from a commit.\n!*\n";

/** A `.gitignore` for the scripts' folder, only where a rule such as `*.lock` would drop some of its files. */
export function ignoreOverride(project: string, scripts: string, recorded: Hashes): ShippedFile[] {
  const file = shippedText(`${basename(scripts)}/.gitignore`, TEXT);
  // Once it is there, git no longer shows the need for it.
  if (recorded[file.name]?.includes(contentHash(file.content))) return [file];
  // The one that 0.1.0 always wrote lets hookpack.lock through, so another name of that kind is tried.
  const paths = [...FILE_NAMES, "other.lock"].map((name) => join(scripts, name));
  const ignored =
    git(project, ["check-ignore", "--no-index", ...paths])
      ?.split("\n")
      .filter(Boolean) ?? [];
  return ignored.length > 0 && ignored.length < paths.length ? [file] : [];
}
