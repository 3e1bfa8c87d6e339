/** The client checks its permission rules against the path that it is given, so a copy would escape them. */
import { dirname } from "node:path";
import { messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { ask, deny, type OutcomeOf } from "../api/outcomes.ts";
import { parseRule, pathMatches } from "../project/permission-rule.ts";
import { settingsFiles } from "../project/settings-files.ts";

type Permissions = Partial<Record<"deny" | "ask", string[]>>;

function permissionsIn(file: string): Permissions {
  try {
    return (JSON.parse(readText(file)?.trim() || "{}") as { permissions?: Permissions }).permissions ?? {};
  } catch (error) {
    // The client ignores a file that does not parse, so its rules protect nothing.
    if (error instanceof SyntaxError) return {};
    throw new Error(`the permission rules in ${file} cannot be read: ${messageOf(error)}`);
  }
}

/** What the person's own rules say about using `paths`, which all name one real file. */
export function judgeByRules(
  { project, cwd }: { project: string; cwd: string },
  paths: string[],
  changes: boolean,
): OutcomeOf<"PreToolUse"> | undefined {
  const sources = settingsFiles(project).map(({ scope, file }) => ({
    root: scope === "user" ? dirname(file) : project,
    ...permissionsIn(file),
  }));
  const find = (list: keyof Permissions, tools: string[]): string | undefined =>
    sources
      .flatMap((source) => (source[list] ?? []).map((rule) => ({ rule, root: source.root })))
      .find(({ rule, root }) => {
        const { tool = "", pattern } = parseRule(rule) ?? {};
        return (
          pattern &&
          tools.includes(tool) &&
          paths.some((path) => pathMatches(pattern, path, root, [project, cwd]))
        );
      })?.rule;
  const tools = changes ? ["Edit", "Write", "NotebookEdit"] : ["Read"];
  // Changing a file in the sandbox makes a readable copy of it.
  const denied = find("deny", [...tools, "Read"]);
  if (denied) return deny(`The permission rule ${denied} denies this file, and so its sandbox copy too.`);
  const asked = find("ask", tools);
  return asked
    ? ask(`The permission rule ${asked} asks about this file, and so about its copy too.`)
    : undefined;
}
