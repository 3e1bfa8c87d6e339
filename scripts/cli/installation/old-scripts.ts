/**
 * 0.1.0 installed a script for each hook, `<hook>.cjs`, which people named in their own entries, permission
 * rules, Skills and agents. When those scripts go, such commands are pointed at the bundle.
 */
import { basename, join } from "node:path";
import { readSmallText } from "../../../hooks/lib/system/files.ts";
import { type Change, changeBetween } from "../changes.ts";
import { pagesBelow } from "../client/sources.ts";
import { readExact } from "../json/document.ts";
import { BUNDLE } from "./file-names.ts";
import type { Lock } from "./lock.ts";
import type { Place } from "./scopes.ts";

function withBundle(text: string, folder: string, hooks: string[]): string {
  const above = `(?<above>(?:\\.claude|\\.\\.)/${folder.replace(".", "\\.")}/)`;
  const script = `${above}(?<hook>${hooks.join("|")})\\.cjs`;
  const inShellText = `(?<start>\\bnode +(?:(?<quote>\\\\?["'])[^"'\\n]*?|\\S*?))${script}\\k<quote>`;
  const inJsonArguments = `(?<start>"args": *\\[\\s*"[^"]*?)${script}"`;
  return text
    .replace(new RegExp(inShellText, "g"), `$<start>$<above>${BUNDLE}$<quote> $<hook>`)
    .replace(new RegExp(inJsonArguments, "g"), `$<start>$<above>${BUNDLE}", "$<hook>"`);
}

/** `hooks` are those in the new bundle. `planned` are the changes that come before these. */
export function repointOldScripts(place: Place, before: Lock, hooks: string[], planned: Change[]): Change[] {
  const folder = basename(place.scripts);
  const moved = hooks.filter((hook) => `${folder}/${hook}.cjs` in before.files);
  if (moved.length === 0) return [];
  const pages = ["skills", "agents", "commands"].flatMap((part) => pagesBelow(join(place.base, part)));
  const settings = ["settings.json", "settings.local.json"].map((name) => join(place.base, name));
  return [...settings, ...pages].flatMap((path) => {
    const earlier = planned.findLast((change) => change.path === path);
    if (!earlier && !readSmallText(path)?.includes(".cjs")) return [];
    const text = earlier ? earlier.after?.toString() : readExact(path);
    return changeBetween(path, text, text && withBundle(text, folder, moved));
  });
}
