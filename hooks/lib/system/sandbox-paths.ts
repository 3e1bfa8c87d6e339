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

/** What a POSIX shell would not take as part of a bare word. */
const SPECIAL = /[^\w@%+=:,./\u0080-\uffff-]/g;
/** Text that leaves no quote open: an escape, a string, a comment, or a heredoc up to its end or its current line. */
const CLOSED =
  /\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*"|(?<!\S)#.*|(?<!<)<<-?\s*\\?["']?([A-Za-z_]\w*).*\n(?:(?:.*\n)*?\t*\1\n|(?:.*\n)*)/g;

/** `quotes` may stand on either side of a slash. */
function mentions(folder: string, homes: string[], quotes: string): RegExp {
  const escaped = (character: string): string =>
    (character.match(SPECIAL) ? "\\\\?" : "") + escapeRegex(character);
  const pattern = (path: string): string =>
    toPosix(path).replace(/[^]/g, (each, at) =>
      each === "/" ? `${at ? quotes : ""}/${quotes}` : escaped(each),
    );
  const home = homeFolder();
  const below = home && isInside(home, folder) && pattern(`/${relative(home, folder)}`);
  const short = below ? homes.map((name) => escapeRegex(name) + quotes + below) : [];
  const inGitBash = toPosix(folder).replace(/^[A-Z]:/, (drive) => `/${drive[0]!.toLowerCase()}`);
  const spellings = [escapeRegex(folder), pattern(folder), pattern(inGitBash), ...short].join("|");
  return new RegExp(`${PATH_START.source}(?:${spellings})${PATH_END.source}`, "g");
}

/**
 * Finds a folder's path in a command or a script, but not as a part of a longer name. hookpack's own
 * script is left where it is installed.
 */
export const mentionsOf = (folder: string): RegExp => mentions(folder, ["~"], "");

function replaceMentions(text: string, pattern: RegExp, by: (start: number, end: number) => string): string {
  const bodies = [...text.matchAll(WRITTEN_TEXT)].map(({ 0: whole, 1: opening, index }) => [
    index + opening!.length,
    index + whole.length,
  ]);
  return text.replace(pattern, (path, at: number) =>
    bodies.some(([start, end]) => at >= start! && at < end!) ? path : by(at, at + path.length),
  );
}

/** The text with the sandbox's path wherever it names the real tree. */
export function sandboxText({ root, tree }: Trees, text: string): string {
  return replaceMentions(text, mentionsOf(root), () => toPosix(tree));
}

/** As `sandboxText`, for a POSIX shell. The path stays one word, and leaves open the quote that the old one did. */
export function sandboxScript({ root, tree }: Trees, script: string): string {
  const path = toPosix(tree);
  const within = {
    "": path.replace(SPECIAL, "\\$&"),
    '"': path.replace(/["$`\\]/g, "\\$&"),
    "'": path.replaceAll("'", `'\\''`),
  };
  const openQuote = (end: number): keyof typeof within =>
    (/["']/.exec(script.slice(0, end).replace(CLOSED, ""))?.[0] ?? "") as keyof typeof within;
  return replaceMentions(script, mentions(root, ["~", "$HOME", "${HOME}"], `["']?`), (start, end) => {
    const [old, first, last] = [script.slice(start, end), openQuote(start), openQuote(end)];
    // This shell does not expand it, so it may be a file's text. If an inner shell would, the command is refused.
    if (first === "'" && old.startsWith("$")) return old;
    // A bare space shows that the path is quoted, however deep in `"$(…)"` or in another language that is.
    const isSafe = within[""] === path || (/(?<!\\) /.test(old) && !/["'$`\\]/.test(path));
    if (isSafe && !/["']/.test(old)) return path;
    return within[first] + (first === last ? "" : first + last);
  });
}

export const sandboxCommand = (
  trees: Trees,
  { shell, command }: { shell: string; command: string },
): string => (shell === "powershell" ? sandboxText : sandboxScript)(trees, command);
