import { writeFiles, workspace } from "./workspace.ts";
import { install } from "./packed.ts";

export const PASSWORD = "not-for-the-model-8Kq2";

/** A TypeScript project with one committed install for every client, and work that is not committed. */
export async function teamProject() {
  const space = workspace({
    ".gitignore": "node_modules\n.env\n",
    ".env": `PASSWORD=${PASSWORD}\n`,
    "prod.cfg": `password ${PASSWORD}\n`,
    ".prettierrc": {},
    "package-lock.json": "{}\n",
    "tsconfig.json": { compilerOptions: { strict: true, types: [] }, include: ["src"] },
    "src/a.ts": "export const a: number = 1;\n",
    // No guard can tell beforehand what this prints.
    "show.mjs":
      'import fs from "node:fs";\nconsole.log("starting with", fs.readFileSync(atob("LmVudg=="), "utf8"));\n',
    ".claude/hookpack.json": {
      rules: {
        list: [
          { files: "src/**", text: "console\\.log", deny: "Use the logger." },
          { command: "touch released", ask: "A release needs a person." },
          { files: "src/b.ts", remind: "Tell the b team." },
        ],
      },
      "secret-guard": { files: ["prod.cfg"] },
      "session-context": { text: "We are in a code freeze." },
    },
  });
  space.link("prettier");
  space.link("typescript5", "typescript");
  const command = `printf %s "$HOOKPACK_BODY" >> '${space.home}/notice'`;
  writeFiles(space.home, { ".claude/hookpack.json": { notify: { show: "none", minSeconds: 0, command } } });
  await install(space, "typescript-preset", "rules", "notify", "--agents", "codex,gemini");
  space.commit();
  space.write({ "notes/idea.md": "uncommitted\n" });
  return space;
}
