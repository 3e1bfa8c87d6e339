import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { userConfigFolder } from "../system/paths.ts";

export interface SettingsFile {
  scope: "user" | "project" | "local" | "managed";
  file: string;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The client's settings files that exist, from the weakest to the strongest. */
export function settingsFiles(
  project: string,
  managed = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code",
): SettingsFile[] {
  const user = userConfigFolder();
  const dropIns = join(managed, "managed-settings.d");
  const dropInNames = existsSync(dropIns)
    ? readdirSync(dropIns).filter((name) => name.endsWith(".json"))
    : [];
  const files: SettingsFile[] = [
    ...(user ? [{ scope: "user" as const, file: join(user, "settings.json") }] : []),
    { scope: "project", file: join(project, ".claude/settings.json") },
    { scope: "local", file: join(project, ".claude/settings.local.json") },
    { scope: "managed", file: join(managed, "managed-settings.json") },
    ...dropInNames.sort().map((name) => ({ scope: "managed" as const, file: join(dropIns, name) })),
  ];
  // In the home folder, the project's settings are the user's.
  return files.filter(
    ({ file }, index) => existsSync(file) && files.findIndex((each) => each.file === file) === index,
  );
}
