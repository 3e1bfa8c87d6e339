/** A name such as `lib`, `www` or `coverage` says nothing about a folder in which people keep committed work. */
import { basename, dirname } from "node:path";
import { gitList } from "../../shell/git-answers.ts";
import { childPath } from "../../shell/locate.ts";
import { relativeName } from "./places.ts";
import { isOutput } from "./remade.ts";
import type { Survey } from "./survey.ts";

/** In these it is usual for a tool to write beside committed files. */
const MIXED = /^(dist|public|gen|(__)?generated(__)?|\.yarn)$/;
/** What keeps an otherwise empty folder in git. */
const PLACEHOLDER = /(^|\/)(\.[^/]*|readme[^/]*|empty)$/i;

/** Git is asked once for each name, since a monorepo may have hundreds of folders called `lib`. */
function holdsWork(survey: Survey, root: string, folder: string): boolean {
  const name = basename(folder);
  const key = childPath(root, name);
  if (!survey.committed.has(key)) {
    const files = gitList(root, ["ls-files", "-z", "--", `:(glob)**/${name}/**`]);
    survey.committed.set(key, `\0${files.filter((file) => !PLACEHOLDER.test(file)).join("\0")}`);
  }
  return survey.committed.get(key)!.includes(`\0${relativeName(root, folder)}/`);
}

/** The nearest folder, from `folder` up to `root`, that is named like build output but holds work. Else `root`. */
export function sourceFolder(survey: Survey, root: string, folder: string): string {
  if (folder.length <= root.length) return root;
  if (!survey.sourceFolders.has(folder)) {
    const name = basename(folder);
    const isSource = isOutput(name, "ignored") && !MIXED.test(name) && holdsWork(survey, root, folder);
    survey.sourceFolders.set(folder, isSource ? folder : sourceFolder(survey, root, dirname(folder)));
  }
  return survey.sourceFolders.get(folder)!;
}
