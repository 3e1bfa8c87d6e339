/** The entries that the client keeps from each source. */
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { redact } from "../../../hooks/lib/secrets/redact.ts";
import { oneLine } from "../../../hooks/lib/system/text.ts";
import { plainCommand, runnerCall } from "../installation/entry-command.ts";
import { type Entry, lenientEntry } from "./entries.ts";
import { findWirings, type FoundWiring } from "./settings.ts";
import type { Source } from "./sources.ts";

export interface Wired extends FoundWiring {
  source: Source;
}

/** The well-formed entries of a source, whether or not the source itself is loaded. */
export function wiredIn(source: Source): Wired[] {
  return findWirings(source.document.value)
    .filter(({ entry, matcher = "" }) => typeof matcher === "string" && lenientEntry.safeParse(entry).success)
    .map((wiring) => ({ ...wiring, source }));
}

export function placeOfEntry(project: string, { source, path }: Wired): string {
  return `${displayPath(project, source.document.file)}:${source.lineOf(path)}`;
}

/** What an entry does, in a line. A URL's path and query may be a secret. */
export function describeEntry(entry: Entry): string {
  switch (entry.type) {
    case "command":
      return (
        runnerCall(entry)?.hooks.join(", ") ??
        oneLine(redact([plainCommand(entry) ?? entry.command, ...(entry.args ?? [])].join(" ")))
      );
    case "http":
      return `POST to ${new URL(entry.url).origin}`;
    case "mcp_tool":
      return `the MCP tool ${entry.tool} of ${entry.server}`;
    default:
      return `${entry.type}: ${oneLine(entry.prompt)}`;
  }
}
