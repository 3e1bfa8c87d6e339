import type { Plugin } from "rolldown";

/** Modules that are no files, by the names under which they are imported. */
export function textModules(texts: Record<string, string>): Plugin {
  const names = Object.keys(texts).join("|");
  return {
    name: "text-modules",
    resolveId: {
      filter: { id: new RegExp(`^(${names})$`) },
      handler: (id, importer = "\0") => (importer.startsWith("\0") ? `\0${id}` : undefined),
    },
    load: { filter: { id: new RegExp(`^\0(${names})$`) }, handler: (id) => texts[id.slice(1)] },
  };
}
