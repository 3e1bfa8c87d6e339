import { expect, test } from "vitest";
import { findFrontmatter, frontmatterValue } from "../../../scripts/cli/client/frontmatter.ts";
import { findWirings } from "../../../scripts/cli/client/settings.ts";
import { snapshot, succeed, bundledHooks } from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const SKILL = ".claude/skills/deploy/SKILL.md";
const AGENT = ".claude/agents/fixer.md";
const page = (...lines) => `---\n${lines.join("\n")}\n---\n\nBody\n\n---\nhooks: no\n`;
const OWN = [
  "hooks: # mine",
  "  PreToolUse:",
  "    - hooks:",
  "        - type: command",
  "          command: 'say hi'",
];

function wiringsOf(space, file = SKILL): any[] {
  return findWirings({ hooks: frontmatterValue(findFrontmatter(file, space.read(file))!, "hooks") });
}

test.for([
  [
    "keys that are not YAML",
    page("name:   deploy # why", "argument-hint: [a] [b]", "description: a: b"),
    true,
  ],
  ["a BOM and CRLF", `\uFEFF${page("name: deploy").replaceAll("\n", "\r\n")}`, true],
  ["no frontmatter", "Just text", true],
  ["hooks of its own", page(...OWN, "", "# about the name", "name: deploy"), true],
  [
    "a compact list",
    page("hooks:", "  Stop:", "  - hooks:", "    - type: command", "      command: a"),
    true,
  ],
  [
    "a folded command",
    page(
      "hooks:",
      "    PreToolUse:",
      "    -   hooks:",
      "        - type: command",
      "          command: >",
      "            a",
      "            b",
    ),
    true,
  ],
  ["an event with no value", page("hooks:", "  PreToolUse: # later", "  UserPromptSubmit: []"), false],
  ["an empty hooks key", page("hooks: {}", "name: deploy"), false],
  ["flow style", page('hooks: {PreToolUse: [{hooks: [{type: command, command: "a"}]}]}'), false],
] as const)("attach, again, and detach, with %s", async ([, text, keepsEveryLine]) => {
  const space = workspace({ [SKILL]: text }, { git: false });
  const before = snapshot(space.project);
  await succeed(space, "attach", SKILL, "protect-files");
  const attached = space.read(SKILL);
  expect(wiringsOf(space).find(({ entry }) => / PreToolUse /.test(entry.command)).entry).toMatchObject({
    command: expect.stringContaining('PreToolUse protect-files; hookpack="$CLAUDE_PLUGIN_ROOT/hookpack"'),
    onFailure: "block",
  });
  expect(text.split("\n").every((line) => attached.split("\n").includes(line))).toBe(keepsEveryLine);
  expect(/[^\r]\n/.test(attached)).toBe(!text.includes("\r"));
  await succeed(space, "attach", SKILL, "protect-files");
  expect(space.read(SKILL)).toBe(attached);
  await succeed(space, "detach", SKILL, "protect-files");
  expect(snapshot(space.project)).toEqual(before);
});

test("hooks share an entry unless their fields differ, and leave one by one", async () => {
  const space = workspace({ [SKILL]: page("name: deploy") }, { git: false });
  await succeed(space, "attach", SKILL, "typecheck", "format");
  await succeed(space, "attach", SKILL, "lint", "--once", "--status-message", 'Lint: "all" #1');
  const afterEdits = () =>
    wiringsOf(space).flatMap(({ event, entry }) => (event === "PostToolBatch" ? entry : []));
  expect(afterEdits()).toMatchObject([
    { command: expect.stringMatching(/PostToolBatch format typecheck;/) },
    { once: true, statusMessage: 'Lint: "all" #1' },
  ]);
  expect(space.read(SKILL)).not.toContain("SessionStart");
  await succeed(space, "detach", SKILL, "format", "typecheck");
  expect(afterEdits()).toMatchObject([{ once: true }]);
  expect(bundledHooks(space, ".claude/skills/deploy/hookpack")).not.toContain("format");
});

test("what the user adds to the hooks key later is kept", async () => {
  const space = workspace({ [SKILL]: page("name: deploy") }, { git: false });
  await succeed(space, "attach", SKILL, "protect-files");
  const added = ["hooks:", "  Stop:", ...OWN.slice(2)];
  space.write({ [SKILL]: space.read(SKILL).replace("hooks:", added.join("\n")) });
  await succeed(space, "detach", SKILL);
  expect(space.read(SKILL)).toBe(page("name: deploy", ...added));
});

test("an agent's gate is its SubagentStop, and its file holds no absolute path", async () => {
  const space = workspace({ [AGENT]: page("name: fixer") }, { git: false });
  await succeed(space, "attach", AGENT, "test-gate");
  expect(wiringsOf(space, AGENT).flatMap(({ event }) => event.match(/.*Stop/) ?? [])).toEqual([
    "SubagentStop",
  ]);
  expect(space.read(AGENT)).not.toContain(space.root);
  await succeed(space, "detach", AGENT);
  expect(space.read(AGENT)).toBe(page("name: fixer"));
});

test.for([
  [SKILL, page("context: fork"), ["shell-guard"], /never fires[^]*hookpack install shell-guard/],
  [SKILL, page("name: a"), ["session-context"], /hookpack install session-context/],
  [SKILL, page("name: a", "hooks:", "  Stop: [", "x: 1"), ["format"], /SKILL.md:\d: not valid YAML/],
  [SKILL, page("hooks: yes"), ["format"], /must be a map/],
  [SKILL, "---\nname: a\n", ["format"], /no closing ---/],
  [AGENT, page("name: a"), ["format", "--once"], /Skills only/],
  [AGENT, "Text", ["format"], /not an agent/],
] as const)("refuses %s with %j", async ([file, text, args, message]) => {
  const space = workspace({ [file]: text }, { git: false });
  const before = snapshot(space.project);
  expect(await hookpack(space, ["attach", file, ...args])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
  expect(snapshot(space.project)).toEqual(before);
});

test("detach gives back a hooks key with mixed line ends", async () => {
  const text = "---\nname: a\r\nhooks:\n  Stop:\r\n    - hooks: []\n---\n";
  const space = workspace({ [SKILL]: text }, { git: false });
  await succeed(space, "attach", SKILL, "protect-files");
  await succeed(space, "detach", SKILL);
  expect(space.read(SKILL)).toBe(text);
});

test("after a merge conflict in an attachment's files, detach takes them all away", async () => {
  const agent = ".claude/agents/a.md";
  const space = workspace({ [agent]: "---\nname: a\n---\n" });
  await succeed(space, "attach", agent, "protect-files");
  for (const file of ["hookpack.lock", "hooks"].map((name) => `.claude/agents/a.hookpack/${name}`))
    space.write({ [file]: `<<<<<<< a\n${space.read(file)}\n=======\n${space.read(file)}\n>>>>>>> b\n` });
  await succeed(space, "detach", agent);
  expect(space.git("status", "--porcelain")).toBe("");
});

test("a page in commands/ is a Skill, so it needs no frontmatter and its gate is on Stop", async () => {
  const file = ".claude/commands/release/go.md";
  const space = workspace({ [file]: "Just text" });
  expect(await succeed(space, "attach", file, "test-gate")).toContain("when the Skill is invoked");
  const events = wiringsOf(space, file).map(({ event }) => event);
  expect(events).toContain("Stop");
  await succeed(space, "detach", file);
  expect(space.read(file)).toBe("Just text");
});
