import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { node, standalone } from "./run.ts";
import { workspace } from "./workspace.ts";

export const CONCEPTS = "wiki/team/concepts";

export function page(name, body = "", fields = {}) {
  const usual = { name, description: `About ${name}.`, type: "concept", scene: "team", sources: [] };
  return `---\n${stringify({ ...usual, ...fields })}---\n\n${body}\n`;
}

/** A page that needs no link to it. */
export const overview = (body = "", fields = {}) => page("Home", body, { type: "overview", ...fields });

export function inVault(files, folder = ".llmwiki") {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
}

export function withWiki(space) {
  const wiki = (args, options = {}) => node(space, [standalone("wiki"), ...args], options);
  return {
    ...space,
    wiki,
    put: (files) => space.write(inVault(files)),
    get: (file) => space.read(`.llmwiki/${file}`),
    async json(args, options = {}) {
      const { stdout, stderr } = await wiki([...args, "--json"], options);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
  };
}

/** A project whose vault holds `files`. */
export function wikiProject(files = {}, options = { git: false }) {
  return withWiki(workspace(inVault({ "wiki/.gitkeep": "", "log.md": "# Log\n", ...files }), options));
}

/** A web server on loopback for one test. Returns its address. */
export async function serve(answer) {
  const server = createServer(answer);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const said = (role, content, more = {}) => ({
  type: role,
  sessionId: "abc",
  message: { role, content },
  ...more,
});

export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
