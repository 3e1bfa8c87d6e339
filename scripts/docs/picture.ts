/** Draws docs/picture.svg from what the built command really prints in a throwaway project. */
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { fs } from "zx";
import { type Workspace, workspace } from "../../hooks/lib/testing/workspace.ts";

const COMMANDS = [
  ["install", "safety-preset"],
  ["explain", "rm -rf dist notes"],
];
const [CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [8.5, 19, 16];

function session({ project, home, env, write }: Workspace): string[] {
  write({ "notes/ideas.md": "Unsaved\n", "notes/todo.md": "Unsaved\n" });
  env.PATH = `${resolve("test/e2e/node_modules/.bin")}:${env.PATH}`;
  return COMMANDS.flatMap((args) => {
    const words = [resolve("dist/hookpack.cjs"), ...args];
    const { stdout } = spawnSync(process.execPath, words, { cwd: project, env, encoding: "utf8" });
    const typed = args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ");
    return ["", `$ npx hookpack ${typed}`, ...stdout.replaceAll(home, "~").trimEnd().split("\n")];
  }).slice(1);
}

function svg(lines: string[]): string {
  const width = Math.max(...lines.map((line) => line.length)) * CHARACTER_WIDTH + 2 * MARGIN;
  const height = lines.length * LINE_HEIGHT + 2 * MARGIN;
  const texts = lines.map((line, index) => {
    const escaped = line.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const colour = line.startsWith("$") ? "#7ee787" : "#e6edf3";
    return `<text x="${MARGIN}" y="${MARGIN + 14 + index * LINE_HEIGHT}" fill="${colour}" xml:space="preserve">${escaped}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="monospace" font-size="14">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${texts.join("\n")}
</svg>
`;
}

export function drawPicture(): void {
  const space = workspace({ ".gitignore": "dist\n", "dist/index.js": "" }, { name: "app" });
  try {
    fs.writeFileSync("docs/picture.svg", svg(session(space)));
  } finally {
    space.remove();
  }
}
