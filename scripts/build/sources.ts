import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const IMPORTS = {
  all: /(?:^(?:import|export)\b[^;"]*?\bfrom |^import |\bimport\()"([^"]+)"/gm,
  "at run time": /(?:^(?:import|export)\b(?! type)[^;"]*?\bfrom |^import |(?<!typeof )\bimport\()"([^"]+)"/gm,
  eager: /(?:^(?:import|export)\b(?! type)[^;"]*?\bfrom |^import )"([^"]+)"/gm,
};

/** Each hook's name and the file that declares it: `hooks/<name>.ts` or `hooks/<name>/<name>.ts`. */
export function findHooks(): Map<string, string> {
  const names = readdirSync("hooks").map((entry) => entry.replace(/\.ts$/, ""));
  const files = (name: string): string[] => [`hooks/${name}.ts`, `hooks/${name}/${name}.ts`];
  return new Map(
    names.sort().flatMap((name) =>
      files(name)
        .filter(existsSync)
        .map((file) => [name, file]),
    ),
  );
}

/** The files and packages that `roots` import. Unlike the bundler's list, `all` includes types. */
export function importClosure(
  roots: string[],
  kind: keyof typeof IMPORTS = "all",
): { files: string[]; packages: string[] } {
  const files = new Set(roots);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, id = ""] of readFileSync(file, "utf8").matchAll(IMPORTS[kind])) {
      if (id.startsWith(".")) files.add(posix.join(posix.dirname(file), id));
      else if (!id.startsWith("node:")) packages.add(id.split("/", id.startsWith("@") ? 2 : 1).join("/"));
    }
  }
  return { files: [...files], packages: [...packages].sort() };
}
