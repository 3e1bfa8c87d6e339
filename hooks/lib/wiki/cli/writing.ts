import { writeUserFile } from "../../state/drafts.ts";
import type { Call } from "../commands.ts";
import { appendLog, logEntries } from "../log.ts";
import { findVault, namedVault, vaultPath } from "../vault.ts";
import { report, settingsOf, vaultOf, wordsOf } from "./call.ts";

const ENTRIES_SHOWN = 20;

export async function logCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const [action, ...words] = call.args;
  const entries = action
    ? [appendLog(vault, await wordsOf([action]), await wordsOf(words))]
    : logEntries(vault).slice(-ENTRIES_SHOWN);
  report(call, { entries }, entries.length > 0 ? entries : ["The log is empty."]);
}

export async function initCommand(call: Call): Promise<void> {
  const settings = settingsOf(call);
  const existing = findVault(settings);
  const vault = existing ?? namedVault(settings);
  const { missingFiles } = await import("../setup.ts");
  for (const { path, content } of missingFiles(vault)) writeUserFile(path, content);
  call.print(`${existing ? "There is already a" : "Made a"} vault in ${vaultPath(vault)}`);
  if (findVault(call)?.root === vault.root) return;
  call.print("For the hooks and Skills to use it, put this in .claude/hookpack.local.json:");
  call.print(`  { "wiki": { "vault": ${JSON.stringify(vaultPath(vault))} } }`);
}
