/** Options are layered key by key: user, then project, then local. A bad key never takes good ones with it. */
import { join } from "node:path";
import type * as z from "zod/mini";
import { messageOf } from "../errors.ts";
import { readText } from "../files.ts";
import type { AnyHook } from "../hook.ts";
import { userConfigFolder } from "../paths.ts";
import { clientWorktree } from "../project.ts";
import { isRecord } from "../records.ts";
import { suggestion } from "../text.ts";
import { describeIssue } from "./validate.ts";

export type Scope = "user" | "project" | "local";
type Section = Record<string, unknown>;

export interface Layer {
  scope: Scope;
  file: string;
  sections: Section;
  problem?: string;
}

export interface ResolvedOptions {
  enabled: boolean;
  options: Section;
  problems: string[];
}

export function optionFiles(project: string): { scope: Scope; file: string }[] {
  const userFolder = userConfigFolder();
  // A worktree has its own copy of committed files, but not of personal ones.
  const checkout = clientWorktree(project)?.main ?? project;
  const plugin = process.env.CLAUDE_PLUGIN_ROOT;
  return [
    // A plugin's own options are the defaults for its hooks. Like the project's, they are not personal.
    ...(plugin ? [{ scope: "project" as const, file: join(plugin, "hookpack.json") }] : []),
    ...(userFolder ? [{ scope: "user" as const, file: join(userFolder, "hookpack.json") }] : []),
    { scope: "project", file: join(project, ".claude/hookpack.json") },
    { scope: "local", file: join(checkout, ".claude/hookpack.local.json") },
  ];
}

function parseSections(text: string): Section {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() ? text : "{}");
  } catch (error) {
    // The parser's own message quotes the file, which may hold a webhook's address.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const place = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Error(`it is not valid JSON${place} (it must be UTF-8, with no comments or trailing commas)`);
  }
  if (!isRecord(value)) throw new Error("it must hold a JSON object");
  return value;
}

export function readLayers(project: string): Layer[] {
  return optionFiles(project).map(({ scope, file }) => {
    try {
      return { scope, file, sections: parseSections(readText(file) ?? "") };
    } catch (error) {
      return { scope, file, sections: {}, problem: `${file} is ignored: ${messageOf(error)}.` };
    }
  });
}

/** Files that could not be read, and sections whose name looks like a slip for one of these hooks. */
export function layerProblems(layers: Layer[], hookNames: string[]): string[] {
  return layers.flatMap(({ file, sections, problem }) => {
    if (problem) return [problem];
    return Object.keys(sections).flatMap((name) => {
      const hint = hookNames.includes(name) || name === "$schema" ? "" : suggestion(name, hookNames);
      return hint ? [`${file}: "${name}" is not a hook.${hint}`] : [];
    });
  });
}

export function disabledByEnvironment(hookName: string): boolean {
  return (process.env.HOOKPACK_DISABLE ?? "").split(",").some((name) => name.trim() === hookName);
}

function faultOf(hook: AnyHook, scope: Scope, key: string, value: unknown): string | undefined {
  if (key === "enabled") return typeof value === "boolean" ? undefined : "must be true or false.";
  const shape = hook.options().shape as Record<string, z.ZodMiniType>;
  if (!Object.hasOwn(shape, key))
    return `is not an option.${suggestion(key, [...Object.keys(shape), "enabled"])}`;
  if (scope === "project" && hook.personalOptions?.includes(key)) {
    return "is personal, so it belongs in hookpack.local.json or your user options.";
  }
  const issue = shape[key]!.safeParse(value).error?.issues[0];
  return issue && `${issue.path.length > 0 ? `at ${issue.path.join(".")} ` : ""}${describeIssue(issue)}.`;
}

export function resolveOptions(hook: AnyHook, layers: Layer[]): ResolvedOptions {
  const chosen: Section = {};
  const problems: string[] = [];
  for (const { scope, file, sections } of layers) {
    const section = sections[hook.name] ?? {};
    if (!isRecord(section)) {
      problems.push(
        `${file}: "${hook.name}" must be an object, such as { "enabled": false }. It is ignored.`,
      );
      continue;
    }
    for (const [key, value] of Object.entries(section)) {
      const fault = faultOf(hook, scope, key, value);
      if (fault) problems.push(`${file}: "${hook.name}.${key}" ${fault} It is ignored.`);
      else chosen[key] = value;
    }
  }
  const { enabled = true, ...values } = chosen;
  return {
    enabled: enabled === true && !disabledByEnvironment(hook.name),
    options: (Object.keys(values).length === 0 && (hook.defaults as Section)) || hook.options().parse(values),
    problems,
  };
}
