import { styleText } from "node:util";
import { UsageError } from "../../system/errors.ts";
import { listSome, suggestion } from "../../system/text.ts";
import { entriesOf } from "../../system/walk.ts";
import type { Call } from "../commands.ts";
import { search, searchSources } from "../search/search.ts";
import { type Vault, vaultPath } from "../vault.ts";
import { limitFlag, report, vaultOf, wordsOf } from "./call.ts";

// Node takes milliseconds to find that a pipe has no colours.
const styled = (style: "bold" | "dim", text: string): string =>
  process.stdout.isTTY ? styleText(style, text) : text;

function missingScene({ root, scene }: Vault): string[] {
  const scenes = ["wiki", "raw"].flatMap((top) => entriesOf(`${root}/${top}`).map(({ name }) => name));
  return scenes.includes(scene) ? [] : [`There is no scene "${scene}".${suggestion(scene, scenes)}`];
}

export async function searchCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const limit = limitFlag(call, 10);
  const query = await wordsOf(call.args);
  if (!query.trim()) throw new UsageError("There are no words to search for.");
  const scene = call.flags.scene ? `/${vault.scene}` : "";
  const pages = call.flags.sources ? [] : search(vault, query, `wiki${scene}`, limit);
  const { hits, unread } =
    pages.length > 0 ? { hits: pages, unread: [] } : await searchSources(vault, query, `raw${scene}`, limit);
  const lines = hits.flatMap(({ file, line, page, name, description, snippet, supersededBy }) => [
    styled("bold", `${vaultPath(vault, file)}${page ? `, page ${page}` : `:${line}`}`) +
      (supersededBy ? ` (superseded by ${vaultPath(vault, supersededBy)})` : ""),
    `  ${description ? `${name}: ${description}` : name}`,
    `  ${styled("dim", snippet)}`,
  ]);
  if (hits.length === 0) lines.push("Nothing matches.");
  else if (pages.length === 0 && !call.flags.sources) lines.unshift("No page matches. These sources do:");
  if (scene) lines.push(...missingScene(vault));
  if (unread.length > 0)
    lines.push(
      `Searched by name only, since pdftotext (Poppler) is missing or found no text: ${listSome(unread)}`,
    );
  report(call, { vault: vault.root, hits, unread }, lines);
}
