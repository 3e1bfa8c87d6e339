/** The client checks its permission rules against the call that runs, so a call sent to the sandbox would escape them. */
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { ToolCall } from "../api/events.ts";
import { allow, ask, deny, type OutcomeOf } from "../api/outcomes.ts";
import { commandMatches, parseRule, pathMatches } from "../project/permission-rule.ts";
import { settingsFiles } from "../project/settings-files.ts";
import { type Analysis, localWrites } from "../shell/analysis.ts";
import { isKnown } from "../shell/words.ts";
import { readState } from "../state/state.ts";
import { homeFolder, isInside, toPosix } from "../system/paths.ts";
import { mentionsOf, originalPath, sandboxText } from "../system/sandbox-paths.ts";
import type { Sandbox } from "./store.ts";

type List = "deny" | "ask" | "allow";
type Verdict = OutcomeOf<"PreToolUse"> | undefined;

export interface Rule {
  list: List;
  text: string;
  tool: string;
  pattern: string;
  /** Where a pattern with one leading slash starts. */
  root: string;
}

/** The rules that have a pattern. The client applies one without to any call. */
export function permissionRules({ project }: Sandbox): Rule[] {
  return settingsFiles(project).flatMap(({ scope, file }) => {
    // The client ignores a file that does not parse, so its rules protect nothing.
    const permissions = readState<{ permissions?: Record<List, string[]> }>(file)?.permissions;
    const root = scope === "user" ? dirname(file) : project;
    // The client heeds a project's allow rules only in a trusted folder, which a hook cannot tell.
    const lists: List[] = scope === "project" ? ["deny", "ask"] : ["deny", "ask", "allow"];
    return lists.flatMap((list) =>
      [permissions?.[list] ?? []].flat().flatMap((text) => {
        const { tool, pattern } = parseRule(text) ?? {};
        return tool && pattern ? { list, text, tool, pattern, root } : [];
      }),
    );
  });
}

function objection(rules: Rule[]): Verdict {
  const [denied, asked] = ["deny", "ask"].map((wanted) => rules.find(({ list }) => list === wanted));
  if (denied) return deny(`The permission rule ${denied.text} denies this, in the sandbox too.`);
  return asked && ask(`The permission rule ${asked.text} asks about this, in the sandbox too.`);
}

/** What the rules say about using these files of the sandbox. Relative patterns start at any of `folders`. */
export function judgePaths(rules: Rule[], paths: string[], changes: boolean, folders: string[]): Verdict {
  const tools = changes ? ["Edit", "Write", "NotebookEdit"] : ["Read"];
  const [real, starts] = [paths.map(originalPath), folders.map(originalPath)];
  return objection(
    rules.filter(
      ({ list, tool, pattern, root }) =>
        list !== "allow" &&
        (tools.includes(tool) || (tool === "Read" && list === "deny")) &&
        real.some((path) => pathMatches(pattern, path, root, starts)),
    ),
  );
}

function matchesCommand({ tool, pattern }: Rule, command: string): boolean {
  return (tool === "Bash" || tool === "PowerShell") && commandMatches(pattern, command);
}

function judgeText(sandbox: Sandbox, rules: Rule[], line: string, commands: string[]): Verdict {
  const inRealTree = (text: string): string => text.replace(mentionsOf(sandbox.tree), () => sandbox.root);
  const texts = [line, ...commands].map(inRealTree);
  const refusal = objection(rules.filter((rule) => texts.some((text) => matchesCommand(rule, text))));
  const plain = texts[0]!.replaceAll(" 2>&1", "");
  if (refusal || /[$`<>(\\\n]/.test(plain)) return refusal;
  // Only a rule that names the project's path has stopped matching. The client applies the others itself.
  const matched = plain
    .split(/[;&|]+/)
    .map((part) => rules.find((rule) => rule.list === "allow" && matchesCommand(rule, part)));
  const lost = matched.every(Boolean) && matched.find((rule) => mentionsOf(sandbox.root).test(rule!.pattern));
  return lost ? allow(`The permission rule ${lost.text} allows this.`) : undefined;
}

/** What the rules say about a command line that the client does not see as it would run in the real tree. */
export function judgeCommand(sandbox: Sandbox, cwd: string, line: string, analysis: Analysis): Verdict[] {
  const rules = permissionRules(sandbox);
  const { commands, effects } = analysis;
  const folders = [sandbox.project, cwd];
  const named = commands.flatMap(({ words }) => words.filter((word) => isKnown(word) && isAbsolute(word)));
  const read = effects.flatMap((effect) => (effect.kind === "read" ? effect.path : []));
  const written = localWrites(analysis).map(({ path }) => path);
  const texts = commands.flatMap(({ text, words }) => [text, words.join(" ")]);
  return [
    judgePaths(rules, written, true, folders),
    judgePaths(rules, [...named, ...read], false, folders),
    judgeText(sandbox, rules, line, texts),
  ];
}

/** Globs that keep a search of the sandbox out of the files that may not be read. */
function deniedGlobs({ root: top }: Sandbox, rules: Rule[]): string[] {
  return rules
    .filter(({ list, tool }) => list === "deny" && tool === "Read")
    .flatMap(({ pattern, root }) => {
      const path = pattern.replace(
        /^(?:\/\/|~\/|\/)/,
        (start) => ({ "//": "/", "~/": `${homeFolder()}/` })[start] ?? `${root}/`,
      );
      if (!path.startsWith("/")) return path.replace(/^\.\//, "");
      return isInside(top, path) ? toPosix(relative(top, path)) : (/\*\*\/(.+)/.exec(path)?.[1] ?? []);
    })
    .map((glob) => `!**/${glob.replace(/[\s,]/g, "?")}`);
}

/** What a search needs besides the sandbox's path, and whether its pattern reaches beyond that. */
export function searchInSandbox(
  sandbox: Sandbox,
  rules: Rule[],
  call: ToolCall,
): { fields?: Record<string, string>; leaves?: boolean } {
  if (call.kind === "grep") {
    const globs = deniedGlobs(sandbox, rules);
    return globs.length > 0
      ? { fields: { path: call.path, glob: [call.glob ?? [], globs].flat().join(" ") } }
      : {};
  }
  if (call.kind !== "glob") return {};
  const pattern = sandboxText(sandbox, call.pattern);
  const leaves = !isInside(sandbox.tree, resolve(call.path, pattern));
  return pattern === call.pattern ? { leaves } : { leaves, fields: { path: call.path, pattern } };
}
