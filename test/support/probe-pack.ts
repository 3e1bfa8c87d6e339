/** The real loader and bundler, with small hooks written for one test. */
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { bundleHooks } from "../../scripts/build/bundle.ts";
import { send } from "./run.ts";
import { repository, writeFiles } from "./workspace.ts";

/**
 * `hooks` maps each name to the source of its declaration's fields, with `z` in scope. `guards` are those
 * that stop a call if they do not load.
 */
export function probePack(space, hooks, folderName = "pack", guards = ["shell-guard"]) {
  const folder = join(space.root, folderName);
  const sources = Object.keys(hooks).map((name) => ({ name, file: join(folder, `${name}.js`) }));
  let built: Promise<void> | undefined;
  const build = async () => {
    writeFiles(folder, {
      hooks: await bundleHooks(sources, guards, { use: "agents", asks: true }),
      "package.json": {},
    });
    copyFileSync(join(repository, "dist/pack/loader"), join(folder, "loader"));
  };
  const define = (name, fields) => {
    built = undefined;
    writeFiles(folder, {
      [`${name}.js`]: `import * as z from "zod/mini";
export default { name: "${name}", ${fields} };`,
    });
  };
  for (const [name, fields] of Object.entries(hooks)) define(name, fields);
  return {
    folder,
    define,
    async fire(payload, { names = Object.keys(hooks), event = payload.hook_event_name, env = {} } = {}) {
      await (built ??= build());
      return send(space, [join(folder, "loader"), event, ...names], payload, { env });
    },
  };
}

export const on = (event, body, timeout = 5) =>
  `on: { ${event}: { timeout: ${timeout}, run: async (event, context) => ${body} } }`;
export const guard = (fields) => `stage: "guard", ${fields}`;
