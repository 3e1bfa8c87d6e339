/** The disk as the commands so far would leave it: a tree of changes laid over the real one. */
import { readlinkSync } from "node:fs";
import { checkDeadline } from "../system/deadline.ts";
import { ignoringErrors } from "../system/errors.ts";
import { MAX_PATH_LENGTH } from "../system/paths.ts";
import { entriesOf, type FileKind, fileKind, type FolderEntry } from "../system/walk.ts";
import type { SimpleCommand } from "./analysis.ts";
import { childPath, covers, locate, splitPath } from "./locate.ts";
import { hasWildcard, patternMatcher, unquotePattern } from "./patterns.ts";
import { ignoresCase, MAX_WALKED_ENTRIES, realStats, realText, spellerOf } from "./real-disk.ts";
import { isKnown, UNKNOWN } from "./words.ts";

export interface Content {
  /** Undefined when nothing is there. */
  kind?: FileKind;
  /** The real path whose content this is. Undefined for what the command line made. */
  origin?: string;
  /** What the command line wrote, after the origin's own text. For a link, its target. */
  text?: string;
  writers?: SimpleCommand[];
}

interface Node extends Content {
  children: Map<string, Node>;
}

function realNode(origin: string | undefined): Node {
  const stats = origin === undefined ? undefined : realStats(origin);
  return stats ? { kind: fileKind(stats), origin, children: new Map() } : { children: new Map() };
}

function cloned(node: Node): Node {
  return { ...node, children: new Map([...node.children].map(([name, child]) => [name, cloned(child)])) };
}

export class Disk {
  #roots = new Map<string, Node>();
  /** For each path that a move or a copy has filled, the real path that the content came from. */
  #holders = new Map<string, string>();
  #spellers = new Map<string, (name: string) => string>();

  #node(path: string): Node {
    if (!isKnown(path) || path.length > MAX_PATH_LENGTH) return realNode(undefined);
    const { root, segments } = splitPath(path);
    let node = this.#roots.get(root) ?? realNode(root);
    this.#roots.set(root, node);
    for (const name of segments) {
      let child = node.children.get(name);
      if (!child) {
        child = realNode(node.kind === "folder" && node.origin ? childPath(node.origin, name) : undefined);
        node.children.set(name, child);
      }
      node = child;
    }
    return node;
  }

  /** The real paths whose content is at or below `path`, each with the place where it is now. */
  #origins(path: string, node = this.#node(path), inherited?: string): [place: string, origin: string][] {
    const below = [...node.children].flatMap(([name, child]) =>
      this.#origins(childPath(path, name), child, node.origin && childPath(node.origin, name)),
    );
    return node.origin && node.origin !== inherited ? [[path, node.origin], ...below] : below;
  }

  #listedName(folder: string, name: string): string {
    const { origin, children } = this.#node(folder);
    if (!origin || children.has(name) || !ignoresCase(origin, name)) return name;
    const spell = this.#spellers.get(origin) ?? spellerOf(origin);
    this.#spellers.set(origin, spell);
    return spell(name);
  }

  /** A final symlink is followed if `follow` is set or the word ends with a slash. */
  locate(cwd: string, word: string, follow = false): string {
    checkDeadline();
    const followsLast = follow || word.endsWith("/");
    return locate(cwd, word, {
      listedName: (folder, name) => this.#listedName(folder, name),
      linkAt: (path, isLast) => {
        const { kind, origin, text } = this.#node(path);
        if (kind !== "link" || (isLast && !followsLast)) return undefined;
        return origin ? ignoringErrors(() => readlinkSync(origin)) : text;
      },
    });
  }

  at(path: string): Content {
    return this.#node(path);
  }

  kindOf(path: string): FileKind | undefined {
    return this.#node(path).kind;
  }

  list(folder: string): FolderEntry[] {
    const { kind, origin, children } = this.#node(folder);
    if (kind !== "folder") return [];
    const untouched = origin ? entriesOf(origin).filter(({ name }) => !children.has(name)) : [];
    return untouched.concat(
      [...children].flatMap(([name, child]) => (child.kind ? { name, kind: child.kind } : [])),
    );
  }

  read(path: string): string | undefined {
    const { kind, origin, text = "" } = this.#node(path);
    if (kind !== "file") return undefined;
    return origin ? realText(origin) + text : text;
  }

  /** Replaces whatever is at `path`, and returns a function that brings it back. */
  put(path: string, content: Content): () => void {
    const node = this.#node(path);
    const empty = { kind: undefined, origin: undefined, text: undefined, writers: undefined };
    const before = { ...empty, ...node };
    Object.assign(node, empty, { children: new Map() }, content);
    return () => Object.assign(node, before);
  }

  /** Returns a function after which the copy no longer counts as keeping its content safe. */
  copy(from: string, to: string): () => void {
    const before = this.#origins(from);
    this.put(to, cloned(this.#node(from)));
    const copies = this.#origins(to);
    for (const [place, origin] of before.concat(copies)) this.#holders.set(place, origin);
    return () => copies.forEach(([place]) => this.#holders.delete(place));
  }

  /** Forgets the copies at the places that `isHit` picks. Returns those, and the real paths that still have a copy. */
  release(isHit: (place: string) => boolean): {
    released: [place: string, origin: string][];
    backedUp: string[];
  } {
    const released = [...this.#holders].filter(([place]) => isHit(place));
    for (const [place] of released) this.#holders.delete(place);
    return { released, backedUp: [...this.#holders.values()] };
  }

  /** The real paths whose content goes with `path`. A copied folder that loses a part is no longer a backup. */
  destroy(path: string): { destroyed: string[]; backedUp: string[] } {
    const destroyed = this.#origins(path).map(([, origin]) => origin);
    if (destroyed.length === 0) return { destroyed, backedUp: [] };
    const { backedUp } = this.release((place) => covers(path, place) || covers(place, path));
    return {
      destroyed,
      backedUp: backedUp.filter((kept) => destroyed.some((lost) => covers(kept, lost) || covers(lost, kept))),
    };
  }
}

export interface GlobOptions {
  dotglob?: boolean;
  globstar?: boolean;
}

/** The words that a pattern expands to, in order. Empty when nothing matches. */
export function expandGlob(disk: Disk, cwd: string, pattern: string, options: GlobOptions = {}): string[] {
  let seen = 0;
  const entries = (prefix: string, segment: string): ReturnType<Disk["list"]> => {
    const all = seen > MAX_WALKED_ENTRIES ? [] : disk.list(disk.locate(cwd, prefix || ".", true));
    seen += all.length;
    return all.filter(({ name }) => options.dotglob || !name.startsWith(".") || /^\\?\./.test(segment));
  };
  const foldersBelow = (prefix: string): string[] => [
    prefix,
    ...entries(prefix, "**").flatMap(({ name, kind }) =>
      kind === "folder" ? foldersBelow(`${prefix}${name}/`) : [],
    ),
  ];

  const segments = pattern.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!hasWildcard(segment)) {
      found = found.map((prefix) => prefix + unquotePattern(segment) + slash);
      continue;
    }
    if (segment === "**" && options.globstar) {
      found = found.flatMap(foldersBelow);
      if (slash) continue;
    }
    const matches = patternMatcher(segment);
    found = found.flatMap((prefix) =>
      entries(prefix, segment).flatMap(({ name }) => (matches(name) ? prefix + name + slash : [])),
    );
  }
  if (seen > MAX_WALKED_ENTRIES) return [unquotePattern(pattern.replace(/[*?[].*/s, UNKNOWN))];
  if (hasWildcard(segments.at(-1)!)) return found.sort();
  const exists = (word: string): boolean => {
    const kind = disk.kindOf(disk.locate(cwd, word));
    return word.endsWith("/") ? kind === "folder" : kind !== undefined;
  };
  return found.filter((word) => word && exists(word)).sort();
}
