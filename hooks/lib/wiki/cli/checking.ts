import { displayPath } from "../../system/paths.ts";
import { plural } from "../../system/text.ts";
import type { Call } from "../commands.ts";
import { inboxExtracts } from "../conversation/inbox.ts";
import { fixVault } from "../lint/fix.ts";
import { acceptSource, faultLine, lint } from "../lint/lint.ts";
import { reviewPages } from "../lint/review.ts";
import { readCatalog } from "../pages/catalog.ts";
import { refreshIndex } from "../pages/index-page.ts";
import { pendingSources } from "../sources/citations.ts";
import { handoffFile, INDEX_FILE, vaultPath } from "../vault.ts";
import { report, settingsOf, textFlag, vaultOf } from "./call.ts";

const INBOX_SHOWN = 3;

export function lintCommand(call: Call): number {
  const vault = vaultOf(call);
  const accepted = textFlag(call, "accept");
  if (accepted) acceptSource(vault, accepted);
  const fixed = call.flags.fix ? fixVault(vault) : [];
  if (call.flags.fix) refreshIndex(vault, readCatalog(vault));
  const faults = lint(vault, call.flags.fix ? "vault" : "private");
  report(call, { vault: vault.root, fixed, faults }, [
    ...fixed.map((file) => `Mended ${vaultPath(vault, file)}`),
    ...faults.map((fault) => faultLine(vault, fault)),
    faults.length > 0 ? `${plural(faults.length, "fault")}.` : "No faults.",
  ]);
  return faults.length > 0 ? 1 : 0;
}

export function reviewCommand(call: Call): void {
  const vault = vaultOf(call);
  const { reviewed, faults } = reviewPages(vault, call.args);
  report(call, { vault: vault.root, reviewed, faults }, [
    ...reviewed.map((file) => `Reviewed ${vaultPath(vault, file)}`),
    ...faults.map((fault) => faultLine(vault, fault)),
  ]);
}

export function statusCommand(call: Call): void {
  const vault = vaultOf(call);
  const catalog = readCatalog(vault);
  const faults = lint(vault, "private");
  const status = {
    vault: vault.root,
    pages: catalog.pages.length,
    sources: catalog.sources.length,
    pending: pendingSources(vault, catalog),
    stale: faults.filter(({ kind }) => kind === "stale").map(({ file, message }) => ({ file, message })),
    otherFaults: faults.filter(({ kind }) => kind !== "stale").length,
    handoff: handoffFile(vault),
    inbox: inboxExtracts(settingsOf(call)),
  };
  const hasHandoff = catalog.pages.some(({ file }) => file === status.handoff);
  report(call, status, [
    `Vault: ${vaultPath(vault)}, with ${plural(status.pages, "page")} and ${plural(status.sources, "source")}`,
    `Pending sources: ${status.pending.length}`,
    ...status.pending.map((file) => `  ${vaultPath(vault, file)}`),
    `Stale pages: ${new Set(status.stale.map(({ file }) => file)).size}`,
    ...status.stale.map(({ file, message }) => `  ${vaultPath(vault, file)}: ${message}`),
    `Other lint faults: ${status.otherFaults}`,
    `Handoff: ${vaultPath(vault, status.handoff)}${hasHandoff ? "" : " (not written yet)"}`,
    `Conversations in the inbox: ${status.inbox.length}`,
    ...status.inbox.slice(0, INBOX_SHOWN).map((path) => `  ${displayPath(vault.project, path)}`),
  ]);
}

export function indexCommand(call: Call): void {
  const vault = vaultOf(call);
  const catalog = readCatalog(vault);
  const changed = refreshIndex(vault, catalog);
  // Writes the baselines to the vault, for agents that have no Stop hook to do it.
  lint(vault, "vault");
  const pages = plural(catalog.pages.length, "page");
  call.print(`${vaultPath(vault, INDEX_FILE)} ${changed ? "now lists" : "already lists"} ${pages}.`);
}
