import { resolve } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import type { Call } from "../commands.ts";
import { appendLog, logEntries } from "../log.ts";
import type { Stored } from "../sources/store.ts";
import { findVault, namedVault, vaultPath, type Vault } from "../vault.ts";
import { report, settingsOf, textFlag, vaultOf, wordsOf } from "./call.ts";

const ENTRIES_SHOWN = 20;

function reportStored(call: Call, vault: Vault, stored: Stored): void {
  const path = vaultPath(vault, stored.file);
  const lines = [stored.duplicate ? `Skipped: it is already in the vault as ${path}` : `Saved ${path}`];
  if (stored.redacted) lines.push("What looked like a secret is replaced with [redacted].");
  report(call, { vault: vault.root, ...stored }, lines);
}

export async function captureCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const { capture } = await import("../sources/capture.ts");
  reportStored(call, vault, await capture(vault, call.args[0]!, call.options, textFlag(call, "title")));
}

export async function distillCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const { currentConversation, distill } = await import("../conversation/distill.ts");
  const path = resolve(call.args[0] ?? currentConversation(settingsOf(call)));
  reportStored(call, vault, distill(vault, path, textFlag(call, "title")));
}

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
