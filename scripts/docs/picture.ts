/** Draws docs/picture.svg from what the built command really prints in a throwaway project. */
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fs } from "zx";
import { benchProject, cli, commitAll } from "../bench/project.ts";

const COMMANDS = [
  ["install", "safety-preset"],
  ["explain", "rm -rf dist notes"],
];
const [CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [8.5, 19, 16];

function session(scratch: string): string[] {
  const project = benchProject(scratch, "app", { ".gitignore": "dist\n", "dist/index.js": "" });
  commitAll(project);
  for (const name of ["ideas.md", "todo.md"])
    fs.outputFileSync(join(project.cwd, "notes", name), "Unsaved\n");
  project.env.PATH = `${join(process.cwd(), "test/e2e/node_modules/.bin")}:${project.env.PATH}`;
  return COMMANDS.flatMap((args) => {
    const [node, ...words] = cli(...args);
    const { stdout } = spawnSync(node!, words, { ...project, encoding: "utf8" });
    const typed = args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ");
    return [
      "",
      `$ npx hookpack ${typed}`,
      ...stdout.replaceAll(project.env.HOME!, "~").trimEnd().split("\n"),
    ];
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
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "hookpack-picture-")));
  try {
    fs.writeFileSync("docs/picture.svg", svg(session(scratch)));
  } finally {
    fs.removeSync(scratch);
  }
}
