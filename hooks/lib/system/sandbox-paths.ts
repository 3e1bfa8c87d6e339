/** A sandbox is a copy of a whole tree in the state folder. These turn a path in one into the other's. */
import { join, relative } from "node:path";
import { ignoringErrors } from "./errors.ts";
import { readText } from "./files.ts";
import { homeFolder, isInside, realPath, toPosix } from "./paths.ts";
import { escapeRegex } from "./text.ts";

/** Both are real paths. */
export interface Trees {
  /** The person's own tree. */
  root: string;
  /** The sandbox's copy of it. */
  tree: string;
}

const COPY = /^(.*[\\/]sandboxes[\\/][0-9a-f]{16})(?:[\\/][^\\/]+|\.records[\\/]base)/;
/** A sandbox is named by the hash of its root, so an answer never goes out of date. */
const roots = new Map<string, string | undefined>();

export function sandboxAround(path: string): Trees | undefined {
  const [tree, folder] = COPY.exec(path) ?? [];
  if (!tree) return undefined;
  const root = roots.get(tree) ?? readText(join(`${folder}.records`, "root"));
  roots.set(tree, root);
  return root ? { root, tree } : undefined;
}

/** The real file that a path in a sandbox stands for. Any other path stands for itself. */
export function originalPath(path: string): string {
  const trees = sandboxAround(path);
  return trees ? join(trees.root, relative(trees.tree, path)) : path;
}

/** The sandbox's copy of a real path, also of one that is spelled through a link. Any other path stays. */
export function sandboxPath({ root, tree }: Trees, path: string): string {
  if (isInside(tree, path)) return path;
  const real = isInside(root, path) ? path : (ignoringErrors(() => realPath(path)) ?? path);
  return isInside(root, real) ? join(tree, relative(root, real)) : path;
}

/** Also after an opening quote, `file://`, `#!` or a short option such as `-I`. */
const PATH_START = /(?<=(?:^|[\s=:,;([<>|&`]|file:\/\/|#!|\s-[A-Za-z])(?:\\?["'])*)/;
const PATH_END =
  /(?=$|[\s/\\"'`;:,&|)<>])(?!\/\.claude\/(?:skills\/[\w-]+\/\.\.\/\.\.\/)?hookpack(?:\.local)?\/hooks\b)/;
/** The body of a heredoc for `cat` or `tee` is a file's text, or a commit's message. */
const WRITTEN_TEXT = /(\b(?:cat|tee)\b[^\n|;&]*<<-?\s*\\?["']?(\w+)[^\n|]*\n)(?:.*\n)*?\t*\2(?=$|\n)/g;

/**
 * Finds a folder's path in a command or a script, but not as a part of a longer name. hookpack's own
 * script is left where it is installed.
 */
export function mentionsOf(folder: string): RegExp {
  const home = homeFolder();
  const short = home && isInside(home, folder) ? [`~/${toPosix(relative(home, folder))}`] : [];
  const inGitBash = toPosix(folder).replace(/^[A-Z]:/, (drive) => `/${drive[0]!.toLowerCase()}`);
  const spellings = [folder, toPosix(folder), inGitBash, ...short].map(escapeRegex).join("|");
  return new RegExp(`${PATH_START.source}(?:${spellings})${PATH_END.source}`, "g");
}

/** The text with the sandbox's path wherever it names the real tree. */
export function sandboxText({ root, tree }: Trees, text: string): string {
  const bodies = [...text.matchAll(WRITTEN_TEXT)].map(({ 0: whole, 1: opening, index }) => [
    index + opening!.length,
    index + whole.length,
  ]);
  return text.replace(mentionsOf(root), (path, at: number) =>
    bodies.some(([start, end]) => at >= start! && at < end!) ? path : toPosix(tree),
  );
}
