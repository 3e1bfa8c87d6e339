import { styleText } from "node:util";
import { UsageError } from "../../system/errors.ts";
import type { Call } from "../commands.ts";
import { search } from "../search/search.ts";
import { vaultPath } from "../vault.ts";
import { report, textFlag, vaultOf, wordsOf } from "./call.ts";

export async function searchCommand(call: Call): Promise<void> {
  const vault = vaultOf(call);
  const limit = Number(textFlag(call, "limit") ?? 10);
  if (!Number.isInteger(limit) || limit < 1) throw new UsageError("--limit must be a whole number above 0.");
  const query = await wordsOf(call.args);
  if (!query.trim()) throw new UsageError("There are no words to search for.");
  const scene = call.flags.scene ? `/${vault.scene}` : "";
  const pages = call.flags.sources ? [] : search(vault, query, `wiki${scene}`, limit);
  const hits = pages.length > 0 ? pages : search(vault, query, `raw${scene}`, limit);
  const lines = hits.flatMap(({ file, line, name, description, snippet }) => [
    styleText("bold", `${vaultPath(vault, file)}:${line}`),
    `  ${description ? `${name}: ${description}` : name}`,
    `  ${styleText("dim", snippet)}`,
  ]);
  if (hits.length === 0) lines.push("Nothing matches.");
  else if (pages.length === 0 && !call.flags.sources) lines.unshift("No page matches. These sources do:");
  report(call, { vault: vault.root, hits }, lines);
}
