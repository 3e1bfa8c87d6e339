/** One hook as one file. `hooks/lib/runtime/single-file.ts` reads this layout. */
import { readFileSync } from "node:fs";
import { CLOSING, OPENING } from "../../hooks/lib/runtime/cached-loader.ts";
import { bundle, bundleStarter, type Built } from "./bundle.ts";
import { hookChunks } from "./chunks.ts";
import { licenceComment } from "./licences.ts";
import { shield } from "./rewrite.ts";

const STARTER = `import { start } from "./hooks/lib/runtime/single-file.ts";
start(chunks, module, require);`;

function embedded({ fileName, code }: Built): string {
  const inComment = code.replace(/\*(\\*\/)/g, "*\\$1");
  return `${JSON.stringify(fileName)}() {/*${OPENING}\n"use strict";\n${inComment}${CLOSING}*/}`;
}

export async function standaloneScript(name: string, entry: string): Promise<string> {
  const [starter, chunks] = await Promise.all([
    bundleStarter("starter", STARTER),
    bundle({ [name]: entry }, { codeSplitting: hookChunks, chunkFileNames: "[name]-part.cjs" }),
  ]);
  chunks.sort((a, b) => Number(b.isEntry) - Number(a.isEntry));
  const code = [
    "// The hook's code. Each part is kept in a comment and compiled when first needed, so that the script starts sooner.",
    `const chunks = {\n${chunks.map(embedded).join(",\n")}\n};`,
    starter.code,
  ];
  const ownLicence = `hookpack\n\n${readFileSync("LICENSE", "utf8").trim()}`;
  return shield(
    code.join("\n"),
    licenceComment(
      chunks.flatMap(({ moduleIds }) => moduleIds),
      [ownLicence],
    ),
  );
}
