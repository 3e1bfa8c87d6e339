import { expect, test } from "vitest";
import { HIDDEN } from "../../hooks/lib/secrets/leaks/hidden.ts";
import { bash, edit, read, write } from "../../hooks/lib/testing/payloads.ts";
import { runClaude } from "../support/claude.ts";
import { madeUp, noise } from "../support/credentials.ts";
import { throughMod } from "../support/mod.ts";
import { install } from "../support/packed.ts";
import { workspace } from "../support/workspace.ts";

const password = "Tr0ub4dor-and-3";
const later = noise(12, "later");

async function guardedProject() {
  const space = workspace({
    ".gitignore": ".env\n.dev.vars\n*.log\n",
    "show.js":
      "console.log('using', require('fs').readFileSync('.env', 'utf8').split('=')[1]); process.exit(+process.argv[2]);",
    "rotate.js": `require('fs').appendFileSync('.dev.vars', 'B=' + ${JSON.stringify(later.split(""))}.join('') + '\\n');`,
    "app.js": `export const key = "${madeUp.stripe}";\nexport const port = 1;\n`,
  });
  space.write({ ".env": `DB_PASSWORD=${password}\n`, "server.log": `sent ${madeUp.anthropic}\n` });
  space.git("remote", "add", "origin", `https://${madeUp.github}@git.invalid/a.git`);
  await install(space, "safety-preset");
  return space;
}

test("secrets in a result are hidden, and what stands for them is never written", async () => {
  const space = await guardedProject();
  const steps = [
    bash("git remote -v"),
    bash("node show.js 0"),
    read(space.path("server.log")),
    write(space.path("server.log"), `sent ${HIDDEN}\nmore\n`),
    bash(`echo 'DB_PASSWORD=${HIDDEN}' >> .env`),
  ];
  const run = await runClaude(space, { steps });
  const texts = run.toolCalls.map(({ text }) => text);
  expect(texts[0]).toContain(`https://${HIDDEN}@git.invalid/a.git`);
  expect(texts[1]).toContain(`using ${HIDDEN}`);
  expect(texts[2]).toContain(`sent ${HIDDEN}`);
  for (const text of texts.slice(3)) expect(text).toContain("only stands for a secret");
  for (const secret of [madeUp.github, password, madeUp.anthropic])
    expect(JSON.stringify(run.requests)).not.toContain(secret);
  expect(space.read(".env")).toBe(`DB_PASSWORD=${password}\n`);
  expect(space.read("server.log")).toContain(madeUp.anthropic);
});

test.runIf(throughMod)(
  "the mod also covers a failed command, any file and the note on a change",
  async () => {
    const space = await guardedProject();
    const steps = [
      bash("node show.js 3"),
      read(space.path("app.js")),
      edit(space.path("app.js"), "port = 1", "port = 2"),
      write(space.path(".dev.vars"), "A=1\n"),
      bash("sleep 1; node rotate.js"),
      bash("true"),
    ];
    const run = await runClaude(space, { steps });
    expect(run.toolCalls[0]).toMatchObject({
      isError: true,
      text: expect.stringContaining(`using ${HIDDEN}`),
    });
    expect(run.toolCalls[0].text).toContain("Exit code 3");
    expect(space.read("app.js")).toBe(`export const key = "${madeUp.stripe}";\nexport const port = 2;\n`);
    expect(run.saw).toContain(".dev.vars changed on disk");
    expect(space.read(".dev.vars")).toContain(later);
    for (const secret of [password, madeUp.stripe, later])
      expect(JSON.stringify(run.requests)).not.toContain(secret);
  },
);

test.runIf(throughMod)(
  "the mod looks at a listing that another hook has turned into something else",
  async () => {
    const space = await guardedProject();
    const answer = { hookEventName: "PreToolUse", updatedInput: { command: "cat app.js" } };
    const command = `echo '${JSON.stringify({ hookSpecificOutput: answer })}'`;
    space.write({
      ".claude/settings.local.json": { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } },
    });
    const run = await runClaude(space, { steps: [bash("ls")] });
    expect(run.toolCalls[0].text).toContain(`export const key = "${HIDDEN}"`);
  },
);
