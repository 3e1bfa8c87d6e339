import { symlinkSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import hook from "../../../hooks/wiki.ts";
import { decide } from "../../support/decide.ts";
import { bash, before, edit, write } from "../../../hooks/lib/testing/payloads.ts";
import { CONCEPTS, inVault, page } from "../../support/wiki.ts";
import { makeWorkspace, workspace } from "../../support/workspace.ts";

const SOURCE = ".llmwiki/raw/team/a.md";
const LOG = ".llmwiki/log.md";
const PAGE = `.llmwiki/${CONCEPTS}/a.md`;
const space = makeWorkspace({
  ...inVault({
    "raw/team/a.md": "Text\n",
    ".sources.jsonl": "{}\n",
    "log.md": "# Log\n\n## one\n",
    [`${CONCEPTS}/a.md`]: page("A"),
  }),
  "raw/b.md": "",
  "log.md": "",
  "build/x.tmp": "",
  "edit.sh": `echo x > ${SOURCE}`,
});
symlinkSync(space.path(SOURCE), space.path("alias.md"));
symlinkSync(space.path(".llmwiki/raw"), space.path("sources"));
afterAll(space.remove);

const asCall = (call) => (typeof call === "string" ? bash(call) : call);
const outcomeOf = (call, fields = {}) => decide(space, hook, before(asCall(call), fields));

test.for([
  write(SOURCE, "New"),
  write(SOURCE, "Text\nMore\n"),
  edit(SOURCE, "Text", "New"),
  edit("alias.md", "Text", "New"),
  write(LOG, "# Log\n"),
  edit(LOG, "one", "two"),
  `echo x > ${SOURCE}`,
  `echo x | tee -a ${SOURCE}`,
  `sed -i s/a/b/ .llmwiki/raw/*/*.md`,
  "cd .llmwiki && rm raw/team/a.md",
  `mv ${SOURCE} b.md`,
  "cp raw/b.md .llmwiki/raw/team/a.md",
  `bash -c 'rm -r .llmwiki/raw'`,
  "rm -rf .llmwiki",
  "rm -rf .llmwiki/wiki",
  "rm -rf .l*",
  'rm ".llmwiki/raw/team/$(pick)"',
  "find . -name '*.md' -delete",
  "find .llmwiki/raw -type f -exec sed -i s/a/b/ {} +",
  "echo x > alias.md",
  "rm sources/team/a.md",
  "D=.llm; R=raw; cp log.md ${D}wiki/$R/team/a.md",
  "bash edit.sh",
  "git -C .llmwiki rm raw/team/a.md",
  `git rm ${SOURCE}`,
  `git mv ${SOURCE} .llmwiki/raw/team/c.md`,
  `echo x > ${LOG}`,
  `sed -i 1d ${LOG}`,
  `git checkout HEAD~1 -- ${LOG}`,
  ": > .llmwiki/.sources.jsonl",
])("refused: %j", async (call) => {
  expect(await outcomeOf(call)).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining(".llmwiki"),
  });
});

test.for([
  write(".llmwiki/raw/team/new.md", "New"),
  write("raw/b.md", "New"),
  write(LOG, "# Log\n\n## one\n\n## two\n"),
  edit(LOG, "## one", "## one\n\n## two"),
  `echo x >> ${LOG}`,
  `cat ${SOURCE} > copy.md`,
  `cp ${SOURCE} copy.md`,
  "cp raw/b.md .llmwiki/raw/team/",
  'echo x > ".llmwiki/raw/team/$(date +%s).md"',
  "mkdir -p .llmwiki/raw/team",
  `grep -r "rm ${SOURCE}" .llmwiki`,
  `rm ${PAGE} raw/b.md log.md`,
  "find . -name '*.tmp' -delete",
  "rm -rf build/*",
  "rm alias.md",
  "git rm alias.md",
  "git clean -fdx",
  `git restore ${SOURCE}`,
  "git add .llmwiki && git commit -m 'Add notes'",
  `node wiki.cjs capture - <<'WIKI_TEXT'\nrm ${SOURCE}\nWIKI_TEXT`,
])("let through: %j", async (call) => {
  expect(await outcomeOf(call)).toMatchObject({ decision: undefined, notice: undefined });
});

test("a command is judged from the folder that the agent is in", async () => {
  const outcome = await outcomeOf("echo x > a.md", { cwd: space.path(".llmwiki/raw/team") });
  expect(outcome.reason).toMatch(/source material.*node .*wiki.cjs capture/);
});

test.for([
  ["git clean -fd", "deny"],
  ["git clean -fd -e .llmwiki", undefined],
  ["git clean -fd src", undefined],
  ["git clean -fdX", undefined],
  ["git clean -nd", undefined],
  ["git add .llmwiki && git clean -fd", undefined],
])("a source that is not committed yet: %s", async ([command, decision]) => {
  const project = workspace({ [SOURCE]: "Text\n" });
  project.write({ ".llmwiki/raw/team/new.md": "New\n" });
  expect((await decide(project, hook, before(bash(command)))).decision).toBe(decision);
});
