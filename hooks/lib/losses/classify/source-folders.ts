/** A name such as `lib`, `www` or `coverage` says nothing about a folder in which people keep committed work. */
import { basename, dirname } from "node:path";
import { readGit } from "../../shell/git-answers.ts";
import { relativeName } from "./places.ts";
import { isOutput } from "./remade.ts";
import type { Survey } from "./survey.ts";

/** In these it is usual for a tool to write beside committed files. */
const MIXED = /^(dist|public|gen|(__)?generated(__)?|\.yarn)$/;
/** What keeps an otherwise empty folder in git. */
const PLACEHOLDERS = [".*", "readme*", "empty"].map((name) => `:(exclude,glob,icase)**/${name}`);

/** All folders of one name share a question, which `readGit` remembers: a monorepo may have hundreds called `lib`. */
function holdsWork(root: string, folder: string): boolean {
  const files = readGit(root, ["ls-files", "-z", "--", `:(glob)**/${basename(folder)}/**`, ...PLACEHOLDERS]);
  return `\0${files ?? ""}`.includes(`\0${relativeName(root, folder)}/`);
}

/** The nearest folder, from `folder` up to `root`, that is named like build output but holds work. Else `root`. */
export function sourceFolder(survey: Survey, root: string, folder: string): string {
  if (folder.length <= root.length) return root;
  if (!survey.sourceFolders.has(folder)) {
    const name = basename(folder);
    const isSource = isOutput(name, "ignored") && !MIXED.test(name) && holdsWork(root, folder);
    survey.sourceFolders.set(folder, isSource ? folder : sourceFolder(survey, root, dirname(folder)));
  }
  return survey.sourceFolders.get(folder)!;
}
