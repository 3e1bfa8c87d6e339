/** Which file a link means. Letter case, `.md` and leading folders are all optional, as in Obsidian. */
import { posix } from "node:path";
import { folded } from "../text.ts";

/** Each path under its own name and under every shorter form of it: `a/b/c`, `b/c` and `c`. */
function bySuffix(files: string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const file of files.toSorted((a, b) => b.length - a.length)) {
    const path = `/${folded(file)}`;
    for (let slash = 0; slash >= 0; slash = path.indexOf("/", slash + 1)) {
      found.set(path.slice(slash + 1), file);
    }
    found.set(path, file);
  }
  return found;
}

export function resolverFor(files: string[]): (target: string, from: string) => string | undefined {
  let known: Map<string, string> | undefined;
  const lookUp = (path: string): string | undefined => {
    known ??= bySuffix(files);
    return known.get(`${path}.md`) ?? known.get(path);
  };
  return (target, from) => {
    const path = folded(target);
    if (path.startsWith("/")) return lookUp(path);
    const beside = `/${folded(from.slice(0, from.lastIndexOf("/") + 1))}${path}`;
    if (path.includes("./")) return lookUp(posix.normalize(beside));
    return lookUp(`/${path}`) ?? lookUp(beside) ?? lookUp(path);
  };
}
