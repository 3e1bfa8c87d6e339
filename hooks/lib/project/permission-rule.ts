/** The client's permission rules, such as `Edit(src/**)`. */
import { parse, relative, sep } from "node:path";
import ignore from "ignore";
import { homeFolder, isInside, nativeSpelling, toPosix } from "../system/paths.ts";
import { escapeRegex } from "../system/text.ts";

export function parseRule(rule: string): { tool: string; pattern?: string } | undefined {
  const [, tool, pattern] = /^([\w-]+)(?:\((.+)\))?$/s.exec(rule) ?? [];
  return tool ? { tool, pattern } : undefined;
}

/** A pattern that ends in ` *` or `:*` also matches the command without arguments. */
export function commandMatches(pattern: string, command: string): boolean {
  const parts = pattern.replace(/[: ]\*$/, "\0").split("*");
  const source = parts.map(escapeRegex).join(".*").replace("\0", "(?: .*)?");
  return new RegExp(`^${source}$`, "s").test(command.trim());
}

/** A pattern with one leading slash starts at `root`; one with none starts at any of `folders`. */
export function pathMatches(pattern: string, path: string, root: string, folders: string[]): boolean {
  const under = (folder: string | undefined, rest: string): boolean =>
    folder !== undefined &&
    folder !== path &&
    isInside(folder, path) &&
    ignore()
      .add(rest)
      .ignores(toPosix(relative(folder, path)));
  if (pattern.startsWith("//")) {
    // On Windows, `//c/Users/**` is below C:\.
    const absolute = nativeSpelling(pattern.slice(1));
    const drive = /^[A-Z]:/.exec(absolute)?.[0] ?? "";
    return under(drive ? drive + sep : parse(path).root, toPosix(absolute.slice(drive.length)));
  }
  if (pattern.startsWith("~/")) return under(homeFolder(), pattern.slice(1));
  if (pattern.startsWith("/")) return under(root, pattern);
  return folders.some((folder) => under(folder, pattern.replace(/^\.\//, "")));
}
