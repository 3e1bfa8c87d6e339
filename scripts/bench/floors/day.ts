/**
 * The floor of a working day: Prettier, the compiler and the linter, loaded once and called once for each edit. It
 * guards nothing, tells no old finding from a new one, and does nothing at a commit or at the end of a turn.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { format, resolveConfig } from "prettier";
import { warmLinters } from "../../../hooks/lib/checks/lint/linters.ts";
import { findTypeScript } from "../../../hooks/lib/checks/types/compiler.ts";
import { currentDisk } from "../../../hooks/lib/checks/types/disk.ts";
import { loadCompiler } from "../../../hooks/lib/checks/types/units.ts";
import { memoized } from "../../../hooks/lib/system/memoized.ts";
import { copyInputs, recording } from "../../../hooks/lib/checks/types/inputs.ts";

const [socket, config, library] = process.argv.slice(2) as [string, string, string];
const project = process.cwd();
const CODE = /\.tsx?$/;
const compiler = await loadCompiler(findTypeScript(project)!);

/** For the project or a worktree. Only an edit to the library has other files checked. */
const typesIn = memoized((root) => {
  const source = { view: currentDisk(), inputs: copyInputs() };
  const program = compiler(join(root, config), recording(source));
  let files: string[] = [];
  return (edited?: string): string[] => {
    source.view = currentDisk();
    files = program.load(edited && files.includes(edited) ? [edited] : undefined);
    if (!edited) return [];
    if (!files.includes(edited)) return ["Not type-checked"];
    const own = files.filter((file) => file.startsWith(root) && !file.includes("/node_modules/"));
    return program.check(edited.includes(library) ? own : [edited]).map(({ code }) => `TS${code}`);
  };
});

async function lint(root: string, path: string, text: string): Promise<string[]> {
  const { tool, folder } = warmLinters(root, root)[0]!;
  const context = { project: root, restartOnChange() {}, isAwaited: () => false };
  const found = await tool.lint([{ path, text }], folder, context);
  return found.map(({ line, code }) => `1 new finding:\n${relative(root, path)}:${line} ${code}`);
}

async function afterEdit(root: string, path: string): Promise<string> {
  const options = { ...(await resolveConfig(path)), filepath: path };
  const text = await format(readFileSync(path, "utf8"), options);
  writeFileSync(path, text);
  return CODE.test(path) ? [...typesIn(root)(path), ...(await lint(root, path, text))].join("\n") : "";
}

for (let run = 0; run < 20; run++) await afterEdit(project, join(project, library, "price.ts"));

createServer(async (client) => {
  for await (const line of createInterface(client)) {
    const event = JSON.parse(line) as { cwd: string; tool_name: string; tool_input: { file_path: string } };
    const root = /.*\/worktrees\/[^/]+/.exec(event.cwd)?.[0] ?? project;
    const isEdit = ["Edit", "Write"].includes(event.tool_name);
    client.write(`${JSON.stringify(isEdit ? await afterEdit(root, event.tool_input.file_path) : "")}\n`);
    // Nobody waits for this.
    if (event.tool_name === "Bash") typesIn(root)();
  }
}).listen(socket);
