// Node 20 cannot run TypeScript by itself. `node --import ./scripts/strip-types.mjs file.ts` can.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, nextResolve) {
  const [isOurs, subject = "api"] = /^hookpack(?:\/([\w/]+))?$/.exec(specifier) ?? [];
  const source = new URL(`../hooks/lib/${subject}/index.ts`, import.meta.url);
  return nextResolve(isOurs ? source.href : specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!url.endsWith(".ts")) return nextLoad(url, context);
  const { transformSync } = await import("rolldown/utils");
  const file = fileURLToPath(url);
  const { code, errors } = transformSync(file, readFileSync(file, "utf8"));
  if (errors.length > 0) throw errors[0];
  return { format: "module", source: code, shortCircuit: true };
}
