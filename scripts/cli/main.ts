import { forward, hookVerbs } from "./forward.ts";
import { readCatalog } from "./installed-package.ts";

async function main([verb, ...args]: string[]): Promise<number> {
  const hookVerb = hookVerbs(readCatalog()).find(({ name }) => name === verb);
  return hookVerb ? forward(hookVerb, args) : 2;
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
