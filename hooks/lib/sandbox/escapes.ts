/** Finds the calls that would reach past the sandbox: into the real tree, or to the commands that review it. */
import { isAbsolute } from "node:path";
import { changesFile, type ToolCall } from "../api/events.ts";
import { analyse, asBuiltIn } from "../shell/analyse.ts";
import { type Analysis, localWrites, type SimpleCommand } from "../shell/analysis.ts";
import { isKnown } from "../shell/words.ts";
import { isInside, nativeSpelling, realPath, toPosix } from "../system/paths.ts";
import { mentionsOf, originalPath, sandboxPath } from "../system/sandbox-paths.ts";
import type { Sandbox } from "./store.ts";

/** The first path in the real tree, or in the sandbox's records, that the command line would visibly write. */
export function realWrite(sandbox: Sandbox, analysis: Analysis): string | undefined {
  return localWrites(analysis)
    .map(({ path }) => path)
    .find((path) => isInside(sandbox.root, path) || isInside(sandbox.records, path));
}

/** As `realWrite`, for an MCP tool. Its server runs in the real tree, and its call cannot be redirected. */
export async function realWriteByServer(
  sandbox: Sandbox,
  call: ToolCall,
  cwd: string,
): Promise<string | undefined> {
  const folder = originalPath(cwd);
  for (const each of await asBuiltIn({ call, cwd: folder })) {
    const path =
      each.kind === "shell"
        ? realWrite(sandbox, await analyse(each, folder))
        : changesFile(each) && realPath(each.path);
    if (path && isInside(sandbox.root, path)) return path;
  }
  return undefined;
}

/** The first path in the real tree that a command runs in or is given, by a variable or a link. */
export function realMention(sandbox: Sandbox, { commands }: Analysis): string | undefined {
  const isReal = (path: string): boolean =>
    isAbsolute(path) &&
    isKnown(path) &&
    !/..:/.test(path) &&
    sandboxPath(sandbox, path) !== path &&
    (!isInside(sandbox.root, path) || mentionsOf(sandbox.root).test(path));
  return commands
    .filter(({ remote, script }) => !remote && !script)
    .flatMap(({ cwd, words }) => [cwd, ...words])
    .map(nativeSpelling)
    .find(isReal);
}

/** Whether the sandbox's path, put in for the real one, is cut at a space, as in a command for an inner shell. */
export function splitsPath({ tree }: Sandbox, { commands }: Analysis): boolean {
  const [head, next] = toPosix(tree).split(/\s+/);
  const isCut = (word: string, at: number, words: string[]): boolean =>
    word.endsWith(head!) && !!words[at + 1]?.startsWith(next!);
  return next !== undefined && commands.some(({ words }) => words.some(isCut));
}

/** The verb, if the command is one of the sandbox's own. */
export function sandboxVerb({ name, words }: SimpleCommand): string | undefined {
  const at = words.findIndex((word) => /(^|[\\/])(sandbox(\.cjs)?|hooks)$/.test(word));
  // An install's bundle is named `hooks`, and takes the hook's name first unless it holds only one.
  const isBundle = name === "node" && words[at]?.endsWith("hooks");
  const isNamed = isBundle && words[at + 1] === "sandbox";
  const verb = words[at + (isNamed ? 2 : 1)] ?? "";
  const isOurs = isBundle || words[at]?.endsWith(".cjs") || /hookpack/.test(words.slice(0, at).join(" "));
  return at >= 0 && isOurs ? verb : undefined;
}
