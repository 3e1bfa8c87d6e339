/** Recognises the wiki's everyday calls, which need no permission prompt. In doubt, a call is not one. */
import { lstatSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { HookEvent } from "../api/events.ts";
import { findProject, mainCheckout } from "../project/project.ts";
import { ignoringErrors } from "../system/errors.ts";
import { readBytes, sameBytes } from "../system/files.ts";
import { ancestors, homeFolder, isInside, realPath, toPosix, userConfigFolder } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import { isPage, isShared, PARTS, projectKey, type Vault } from "./vault.ts";

type Access = "read" | "write";

/** Agents load files of these names as instructions, wherever they lie. */
const INSTRUCTIONS = /\/(?:claude|agents?|gemini|skill)(?:\.\w+)?\.md$/i;
const READABLE = /^(?:(?:wiki|raw)(?:\/[^./][^/]*)*|AGENTS\.md|index\.md|log\.md)$/;
const COMMAND_ACCESS = new Map<string | undefined, Access>([
  ["search", "read"],
  ["status", "read"],
  ["coverage", "read"],
  ["lint", "read"],
  ["log", "write"],
  ["index", "write"],
  ["review", "write"],
]);
/** Not `--vault` or `--project`, which lead elsewhere, nor `--accept`, which is the person's decision. */
const FLAGS = /^(?:--?|-h|--(?:help|json|fix|sources|(?:scene|limit)(?:=.*)?))$/;
const SHAPES_OUTPUT = /(?: 2>(?:&1|\/dev\/null))?(?: \| (?:head|tail)(?: -(?:n ?)?\d+)?)?$/;
const HERE_DOCUMENT = /^(.*?) <<'(\w+)'\n([^]*)\n\2$/;

/** Whether the vault is a folder of its own: not the project, a home folder or some tool's settings. */
function isDedicated({ root, project }: Vault): boolean {
  const real = realPath(root);
  const checkouts = [project, mainCheckout(project)].map(realPath);
  const [home, config] = [homeFolder(), userConfigFolder()].map((folder) => folder && realPath(folder));
  if ([...checkouts, home].some((folder) => folder && isInside(real, folder))) return false;
  if (config && isInside(config, real)) return false;
  const checkout = checkouts.find((folder) => isInside(folder, real));
  const parts = relative(checkout ?? sep, real).split(sep);
  if (checkout) return parts.every((part) => part === ".llmwiki" || !part.startsWith("."));
  // Only the person's own options name a folder elsewhere, but a link in the project could lead to one.
  const isThroughProject = ancestors(root).some((each) => isInside(checkouts[1]!, realPath(each)));
  return !isThroughProject && !parts.some((part) => /^\.(?:claude|agents|git)$/i.test(part));
}

/** Whether the path is neither a symlink nor a hard link, so that using it reaches no other file. */
function standsAlone(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats || stats.isDirectory() || (stats.isFile() && stats.nlink === 1);
}

const fileAt = ({ root }: Vault, path: string): string => toPosix(relative(realPath(root), realPath(path)));

function isWritablePage(vault: Vault, path: string): boolean {
  const file = fileAt(vault, path);
  return isPage(file) && READABLE.test(file) && !INSTRUCTIONS.test(file) && standsAlone(path);
}

function isReadable(vault: Vault, path: string): boolean {
  const file = fileAt(vault, path);
  return READABLE.test(file) || file.startsWith(`.inbox/${projectKey(vault)}/`);
}

/** The words of one plain command, which may end in `| head` or a quoted here-document. None for any other line. */
function plainWords(command: string): string[] {
  // The pieces of a word in which a shell expands nothing. Built here, or every event would pay for \p{L}.
  const piece = new RegExp(String.raw`[\p{L}\p{N}\p{M}_@%+=:,./-]|'([^']*)'|"([^"$\x60\\!]*)"|\\(')`, "gu");
  const plainWord = new RegExp(`(?:${piece.source})+`, "gu");
  const [, line = command.trim(), end, text] = HERE_DOCUMENT.exec(command.trim()) ?? [];
  const words = line.replace(SHAPES_OUTPUT, "");
  if (text?.split("\n").includes(end!) || /[^ ]/.test(words.replace(plainWord, ""))) return [];
  return (words.match(plainWord) ?? []).map((word) =>
    word.replace(piece, (bare, single, double, quote) => single ?? double ?? quote ?? bare),
  );
}

/** Whether `file` is the installed script, or the sandbox's unchanged copy of it. */
function isScript(file: string, script: string): boolean {
  const [named, own] = [realPath(file), realPath(script)];
  return named === own || (originalPath(named) === own && sameBytes(readBytes(named), readBytes(own)));
}

function commandAccess(vault: Vault, command: string, cwd: string, script: string[]): Access | undefined {
  const [program, file = "", ...rest] = plainWords(command);
  if (program !== "node" || file.startsWith("-") || !isScript(resolve(cwd, file), script[0]!))
    return undefined;
  // A script that holds only the wiki may be called without that name.
  if (rest[0] === (script[1] ?? "wiki")) rest.shift();
  else if (script[1]) return undefined;
  const [name, ...args] = rest;
  if (args.some((word) => word.startsWith("-") && !FLAGS.test(word))) return undefined;
  // The command finds its vault from the working directory.
  if (realPath(findProject(cwd)) !== realPath(vault.project)) return undefined;
  return name === "lint" && args.includes("--fix") ? "write" : COMMAND_ACCESS.get(name);
}

function accessOf(vault: Vault, { call, cwd }: HookEvent<"PreToolUse">, script: string[]): Access | false {
  if (call.kind === "write" || call.kind === "edit") return isWritablePage(vault, call.path) && "write";
  if (call.kind === "glob" && /^[\\~]|^\w:|\.\.|[{(]/.test(call.pattern)) return false;
  // A glob finds nothing outside the folders that it starts with.
  const start = (call.kind === "glob" && /^[^*?[\\!]*\//.exec(call.pattern)?.[0]) || "";
  // The client reads the project's own files without asking.
  if (call.kind === "read" || call.kind === "grep" || call.kind === "glob")
    return isShared(vault) && isReadable(vault, resolve(call.path, start)) && "read";
  if (call.kind !== "shell" || call.shell !== "bash" || call.unsandboxed) return false;
  const access = commandAccess(vault, call.command, cwd, script);
  return !!access && PARTS.every((part) => standsAlone(`${vault.root}/${part}`)) && access;
}

/** Whether the call only writes a page, reads a shared vault or runs one of the wiki's everyday commands. */
export function isRoutine(vault: Vault, event: HookEvent<"PreToolUse">, script: string[]): boolean {
  const check = (): boolean => {
    const access = accessOf(vault, event, script);
    return !!access && !(access === "write" && event.planning) && isDedicated(vault);
  };
  return ignoringErrors(check) ?? false;
}
