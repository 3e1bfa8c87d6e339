/** The repository that `--scale` works in. Without that flag, these leave a project as it is. */
import { execFileSync } from "node:child_process";
import { fs, glob } from "zx";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";
import { tool } from "./day/project.ts";
import { scale } from "./flags.ts";

export const times = <T>(length: number, make: (n: number) => T): T[] =>
  Array.from({ length }, (_, n) => make(n));

/** Every module of a grown project has one copy of these. */
export const sources = (): string[] =>
  glob.globbySync("{ajv8/lib,rxjs/src}/**/*.ts", { cwd: tool(".") }).sort();

/** Adds real source files under modules/, and 500 commits for each unit of scale. */
export function grown(space: Workspace, files = 1000 * (scale ?? 0)): Workspace {
  if (!scale) return space;
  const names = sources();
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (n: number): string =>
    `commit refs/heads/main\ncommitter Test <test@example.com> ${1.7e9 + n * 3600} +0000\n${data(`Change ${n}`)}`;
  const stream = [
    ...names.map((name, at) => `blob\nmark :${at + 1}\n${data(fs.readFileSync(tool(name), "utf8"))}`),
    `${commit(0)}from refs/heads/main^0\n`,
    ...times(files, (n) => {
      const at = n % names.length;
      return `M 644 :${at + 1} modules/${(n - at) / names.length}/${names[at]}\n`;
    }),
    ...times(500 * scale, (n) => `${commit(n)}M 644 inline modules/notes/${n % 50}.md\n${data(`${n}\n`)}`),
  ];
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd: space.project,
    env: space.env,
    input: stream.join(""),
  });
  space.git("checkout", "HEAD", "--", "modules");
  return space;
}

/** Leaves changed, untracked and secret files, as a person at work does. */
export function leaveWork(space: Workspace): void {
  if (!scale) return;
  fs.appendFileSync(space.path(".git/info/exclude"), ".env\n");
  for (const [n, name] of sources()
    .slice(0, 10 * scale)
    .entries()) {
    fs.appendFileSync(space.path(`modules/0/${name}`), "// In progress.\n");
    space.write({ [`modules/1/draft-${n}.ts`]: `export const draft = ${n};\n` });
  }
  for (const folder of [".", ...times(2 * scale, (n) => `modules/${n}`)])
    space.write({ [`${folder}/.env`]: times(10, (n) => `API_KEY_${n}=${crypto.randomUUID()}\n`).join("") });
}
