import type { InputOptions } from "rolldown";

/** Builds from text, not from files. `entry` imports files by absolute paths, and the `others` by their keys. */
export function fromText(entry: string, others: Record<string, string> = {}): InputOptions {
  const texts: Record<string, string> = { ...others, "./entry": entry };
  const resolveId = (id: string, importer = "\0"): string | undefined =>
    importer.startsWith("\0") && id in texts ? `\0${id}` : undefined;
  const plugin = {
    name: "from-text",
    resolveId: { filter: { id: /^\.\// }, handler: resolveId },
    load: { filter: { id: /^.\.\// }, handler: (id: string) => texts[id.slice(1)] },
  };
  return { input: "./entry", plugins: [plugin] };
}
