/** Settings whose wrong type was seen to make the client ignore the whole file. */
import * as z from "zod/mini";
import type { FileFault, JsonDocument } from "../json/document.ts";
import { schemaFaults } from "../json/schema-faults.ts";

const [flag, text, list, section] = [z.boolean(), z.string(), z.array(z.unknown()), z.object({})];

const settings = z.partial(
  z.object({
    alwaysThinkingEnabled: flag,
    apiKeyHelper: text,
    attribution: z.union([section, flag], "must be an object"),
    cleanupPeriodDays: z.number(),
    disableAllHooks: flag,
    enableAllProjectMcpServers: flag,
    enabledPlugins: section,
    env: section,
    includeCoAuthoredBy: flag,
    model: text,
    outputStyle: text,
    permissions: z.partial(z.object({ allow: list, ask: list, deny: list, defaultMode: text })),
    sandbox: section,
    statusLine: section,
  }),
);

export const PERMISSION_MODES = [
  "default",
  "manual",
  "acceptEdits",
  "plan",
  "auto",
  "dontAsk",
  "bypassPermissions",
];

export function settingFaults(document: JsonDocument): FileFault[] {
  const mode = z.optional(z.enum(PERMISSION_MODES));
  const faults = schemaFaults(document, settings);
  return faults.length > 0 ? faults : schemaFaults(document, mode, ["permissions", "defaultMode"]);
}
