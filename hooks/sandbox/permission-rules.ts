/** The client checks its permission rules against the path that it is given, so a copy would escape them. */
import { join, relative } from "node:path";
import ignore from "ignore";
import { messageOf } from "../lib/errors.ts";
import { readText } from "../lib/files.ts";
import { ask, deny, type OutcomeOf } from "../lib/outcomes.ts";
import { homeFolder, isInside, toPosix, userConfigFolder } from "../lib/paths.ts";

type Permissions = Partial<Record<"deny" | "ask", string[]>>;

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** Each settings file, and the folder that a rule starting with one slash is relative to. */
function settingsFiles(project: string): { file: string; root: string }[] {
  const user = userConfigFolder();
  return [
    {
      file: join(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json"),
      root: project,
    },
    ...(user ? [{ file: join(user, "settings.json"), root: user }] : []),
    { file: join(project, ".claude/settings.json"), root: project },
    { file: join(project, ".claude/settings.local.json"), root: project },
  ];
}

function permissionsIn(file: string): Permissions {
  try {
    return (JSON.parse(readText(file)?.trim() || "{}") as { permissions?: Permissions }).permissions ?? {};
  } catch (error) {
    // The client ignores a file that does not parse, so its rules protect nothing.
    if (error instanceof SyntaxError) return {};
    throw new Error(`the permission rules in ${file} cannot be read: ${messageOf(error)}`);
  }
}

function matches(pattern: string, path: string, root: string, folders: string[]): boolean {
  const under = (folder: string | undefined, rest: string): boolean =>
    folder !== undefined &&
    folder !== path &&
    isInside(folder, path) &&
    ignore()
      .add(rest)
      .ignores(toPosix(relative(folder, path)));
  if (pattern.startsWith("//")) return under("/", pattern.slice(1));
  if (pattern.startsWith("~/")) return under(homeFolder(), pattern.slice(1));
  if (pattern.startsWith("/")) return under(root, pattern);
  return folders.some((folder) => under(folder, pattern.replace(/^\.\//, "")));
}

/** What the person's own rules say about using `paths`, which all name one real file. */
export function judgeByRules(
  { project, cwd }: { project: string; cwd: string },
  paths: string[],
  changes: boolean,
): OutcomeOf<"PreToolUse"> | undefined {
  const sources = settingsFiles(project).map(({ file, root }) => ({ root, ...permissionsIn(file) }));
  const find = (list: keyof Permissions, tools: string[]): string | undefined =>
    sources
      .flatMap((source) => (source[list] ?? []).map((rule) => ({ rule, root: source.root })))
      .find(({ rule, root }) => {
        const [, tool = "", pattern = ""] = /^(\w+)\((.+)\)$/.exec(rule) ?? [];
        return tools.includes(tool) && paths.some((path) => matches(pattern, path, root, [project, cwd]));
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
