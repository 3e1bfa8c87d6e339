/** The real runner with small hooks written for one test. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { send } from "./run.ts";
import { repository, writeFiles } from "./workspace.ts";

/** `hooks` maps each name to the source of its declaration's fields, with `z` in scope. */
export function probePack(space, hooks, folderName = "pack") {
  const folder = join(space.root, folderName);
  cpSync(join(repository, "dist/pack"), folder, { recursive: true });
  const zod = JSON.stringify(join(repository, "node_modules/zod/mini/index.cjs"));
  const define = (name, fields) =>
    writeFiles(folder, {
      [`${name}.cjs`]: `const z = require(${zod});
exports.hook = { name: "${name}", ${fields} };`,
    });
  for (const [name, fields] of Object.entries(hooks)) define(name, fields);
  return {
    folder,
    define,
    fire: (payload, { names = Object.keys(hooks), event = payload.hook_event_name, env = {} } = {}) =>
      send(space, [join(folder, "run.cjs"), event, ...names], payload, { env }),
  };
}

export const on = (event, body, timeout = 5) =>
  `on: { ${event}: { timeout: ${timeout}, run: async (event, context) => ${body} } }`;
export const guard = (fields) => `stage: "guard", ${fields}`;
