import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import {
  bash,
  batch,
  before,
  edit,
  event,
  prompt,
  read,
  sessionStart,
  tool,
  write,
} from "../../../hooks/lib/testing/payloads.ts";
import { resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import rules from "../../../hooks/rules.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { hookpack, runProgram, send, standalone } from "../../support/run.ts";
import { makeWorkspace, workspace } from "../../support/workspace.ts";

const OPTIONS = ".claude/hookpack.json";
const withRules = (list, files = {}) => workspace({ [OPTIONS]: { rules: { list } }, ...files });

describe("a call", () => {
  const list = [
    { command: "npm", deny: "pnpm" },
    { command: "pytest", unless: "uv run", deny: "uv" },
    { command: ["psql", "mysql"], text: "(?i)\\bdelete from\\b", ask: "sql" },
    { command: "git stash", branch: "shared", deny: "branch" },
    { command: ["git add -A", "kubectl * --context prod*", "git push"], deny: "joined" },
    { command: "git rebase", branch: "ma*", deny: "branch" },
    { files: "src/**/*.ts", unless: "*.test.ts", text: "console\\.log", deny: "logger" },
    { files: "migrations/", change: ["edit", "delete"], deny: "applied" },
    { files: "docs/*.md", tool: "Bash", deny: "edit tools" },
    { reads: "tickets/", deny: "tracker" },
    { tool: "mcp__github__merge_*", ask: "person" },
    { tool: "WebFetch", text: "internal\\.example", deny: "host" },
  ];
  const space = makeWorkspace({
    [OPTIONS]: { rules: { list } },
    "src/old.ts": "console.log(1);\r\nconsole.info(2);\r\n",
    "migrations/1.sql": "",
    "migrations/__pycache__/a.pyc": "",
    "tickets/1.md": "",
    "docs/a.md": "",
  });
  afterAll(space.remove);

  test.for<any>([
    [bash("npm install"), "pnpm"],
    [bash("cd src && sudo sh -c 'npm i'"), "pnpm"],
    [bash("echo npm install; git commit -m 'npm install'; pnpm i")],
    [bash("pytest -x"), "uv"],
    [bash("python -m pytest"), "uv"],
    [bash("uv run pytest -x")],
    [bash("uv run ruff && pytest"), "uv"],
    [bash("psql -c 'DELETE FROM a'"), "sql"],
    [bash("mysql <<EOF\ndelete from a;\nEOF"), "sql"],
    [bash("psql -c 'select 1'; echo delete from")],
    [bash("git add -vA"), "joined"],
    [bash("kubectl apply --context=prod-eu"), "joined"],
    [bash("git add -v a; git log --grep=push; kubectl get --context=dev --namespace=prod")],
    [bash("git stash")],
    [bash("git rebase x"), "branch"],
    [write("src/a/new.ts", "console.log(1)"), "logger"],
    [write("src/new.test.ts", "console.log(1)")],
    [write("tools/new.ts", "console.log(1)")],
    [write("src/old.ts", "  console.log(1);\nmore();\n")],
    [edit("src/old.ts", "console.log(1);\nconsole.info(2);", "console.log(3);")],
    [edit("src/old.ts", "info", "log"), "logger"],
    [bash("echo 'console.log(1)' >> src/old.ts"), "logger"],
    [bash('echo "console.log($(date))" >> src/old.ts'), "logger"],
    [bash("cat > src/new.ts <<EOF\nconsole.log(1)\nEOF"), "logger"],
    [bash("echo 'console.log(1)' > draft && mv draft src/new.ts"), "logger"],
    [bash("sed -i s/info/log/ src/old.ts"), "logger"],
    [bash("sed -i /console.log/d src/old.ts")],
    [bash("echo 'more()' >> src/old.ts")],
    [bash("mv src/old.ts src/new.ts")],
    [bash("grep -r console.log src > found.txt")],
    [write("migrations/2.sql")],
    [write("migrations/1.sql"), "applied"],
    [bash("git rm migrations/1.sql"), "applied"],
    [bash("rm -r migrations"), "applied"],
    [bash("rm -rf migrations/__pycache__")],
    [bash("find . -name __pycache__ -exec rm -rf {} +")],
    [bash("find . -name '*.pyc' -delete")],
    [bash("echo a > docs/a.md"), "edit tools"],
    [write("docs/a.md")],
    [read("tickets/1.md"), "tracker"],
    [tool("Grep", { pattern: "a", path: "tickets" }), "tracker"],
    [tool("Glob", { pattern: "tickets/*.md" }), "tracker"],
    [bash("head -1 tickets/*"), "tracker"],
    [bash("grep -r a tickets"), "tracker"],
    [bash("rg -e a tickets"), "tracker"],
    [bash("find tickets -name a"), "tracker"],
    [bash("grep -rn tickets src")],
    [bash("grep -r --exclude-dir tickets a .")],
    [bash("find . -path ./tickets -prune -o -print")],
    [bash("git add tickets; cat docs/a.md")],
    [write("tickets/2.md")],
    [tool("mcp__github__merge_pull_request"), "person"],
    [tool("mcp__github__get_issue")],
    [tool("WebFetch", { url: "https://internal.example/a" }), "host"],
    [tool("WebFetch", { url: "https://example.com" })],
  ])("%j", async ([call, words]) => {
    const { decision, reason } = await decide(space, rules, before(call));
    const rule: any = list.find((each) => words && (each.deny ?? each.ask) === words);
    expect({ decision, reason }).toEqual(
      rule ? { decision: rule.deny ? "deny" : "ask", reason: `[rules] ${words}` } : {},
    );
  });
});

test("a refusal names the script that meets the rule, unless an exception covers what starts it", async () => {
  const space = withRules([{ command: "npm", unless: "pnpm", deny: "Use pnpm." }], {
    "setup.sh": "npm ci\n",
    "package.json": { scripts: { test: "npm run lint", lint: "true" } },
  });
  const reason = async (command) => (await decide(space, rules, before(bash(command)))).reason;
  expect(await reason("sh setup.sh")).toBe("[rules] Use pnpm.\nnpm is run by setup.sh.");
  expect(await reason("sh setup.sh; npm i")).toBe("[rules] Use pnpm.");
  expect(await reason("pnpm test")).toBeUndefined();
});

test.for(["../topic", ".claude/worktrees/topic"])("paths hold in the worktree %s too", async (tree) => {
  const space = withRules([{ files: "db/applied/", unless: "db/applied/*.md", deny: "Leave it." }], {
    "db/applied/1.sql": "1",
  });
  space.git("worktree", "add", tree);
  space.git("clone", ".", "../other");
  const decision = async (call) => (await decide(space, rules, before(call))).decision;
  expect(await decision(write(`${tree}/db/applied/1.sql`))).toBe("deny");
  expect(await decision(bash(`cd ${tree} && rm -r db`))).toBe("deny");
  expect(await decision(write(`${tree}/db/applied/notes.md`))).toBeUndefined();
  expect(await decision(write("../other/db/applied/1.sql"))).toBeUndefined();
  expect(await decision(bash(`git worktree remove --force ${tree}; rm -rf ${tree}`))).toBeUndefined();
});

test("a command's text can be required", async () => {
  const space = withRules([{ command: "git commit", text: "^(?!.*(fix|feat):)", deny: "Give a type." }]);
  const decision = async (command) => (await decide(space, rules, before(bash(command)))).decision;
  expect(await decision("git commit -m 'fix: a'")).toBeUndefined();
  expect(await decision("git commit -m a")).toBe("deny");
});

test("a reminder is given once to each agent, and again after a compaction", async () => {
  const space = withRules([
    { files: "*.prisma", remind: "Add a migration." },
    { text: "@@ignore", deny: "No." },
  ]);
  const told = async (text = "", fields = {}) =>
    (await decide(space, rules, before(write("db/a.prisma", text), fields))).context;
  const reminder = "[rules] Add a migration.";
  expect([await told("@@ignore"), await told(), await told()]).toEqual([undefined, reminder, undefined]);
  expect(await told("", { agent_id: "a", agent_type: "fixer" })).toBe(reminder);
  await decide(space, rules, sessionStart("resume"));
  expect(await told()).toBeUndefined();
  await decide(space, rules, sessionStart("compact"));
  expect(await told()).toBe(reminder);
});

test("a rule can be for one type of subagent", async () => {
  const space = withRules([
    { agent: "*reviewer", remind: "Be brief." },
    { agent: "*reviewer", files: "*", deny: "Only read." },
  ]);
  const as = (agent_type) => ({ agent_id: agent_type, agent_type });
  expect((await decide(space, rules, event("SubagentStart", as("fixer")))).context).toBeUndefined();
  expect((await decide(space, rules, event("SubagentStart", as("reviewer")))).context).toBe(
    "[rules] Be brief.",
  );
  const decision = async (fields) => (await decide(space, rules, before(write("a"), fields))).decision;
  expect([await decision({}), await decision(as("fixer")), await decision(as("reviewer"))]).toEqual([
    undefined,
    undefined,
    "deny",
  ]);
});

test("a prompt gets a reminder or is held back", async () => {
  const space = withRules([
    { prompt: "deploy|release", remind: "Follow the guide." },
    { prompt: "ACME-\\d+", deny: "No customer numbers." },
  ]);
  expect((await decide(space, rules, prompt("Hello"))).context).toBeUndefined();
  expect((await decide(space, rules, prompt("Deploy it"))).context).toContain("Follow the guide.");
  expect((await decide(space, rules, prompt("See ACME-12"))).decision).toBe("deny");
});

test.for<any>([
  [{ text: "(", deny: "x" }, "at 1.text is not a valid regular expression."],
  [{ command: "a" }, "at 1 needs exactly one of deny, ask and remind."],
  [{ text: "\bany\b", deny: "x" }, "at 1.text has \\b, which JSON reads as a backspace."],
  [{ prompt: "/deploy/i", deny: "x" }, "at 1.prompt is between slashes."],
  ...["npm|yarn", "^npm", "(npm|yarn) add", "{npm,yarn}", "Bash(npm *)", ["a", "curl * | sh"]].map(
    (command) => [{ command, deny: "x" }, "at 1.command takes plain names"],
  ),
  [{ text: "[[:space:]]+$", deny: "x" }, "at 1.text has a class such as [:space:]"],
  [{ command: "npm, yarn", deny: "x" }, "at 1.command takes plain names"],
  [{ command: "git commit -m 'wip'", deny: "x" }, "at 1.command takes plain names without quotes"],
  [{ tool: "Edit|Write", deny: "x" }, "at 1.tool takes plain names"],
  ...["Ba.*", "mcp__github__.*", ".*", "Web.+", "Web\\w*", "Bash$", "mcp__[a-z]+"].map((tool) => [
    { tool, deny: "x" },
    "at 1.tool is written as a regular expression",
  ]),
  [{ agent: "review.*", deny: "x" }, "at 1.agent is written as a regular expression"],
  [{ agent: "fixer|reviewer", deny: "x" }, "at 1.agent takes plain names"],
  [{ branch: "release/.*", tool: "Edit", deny: "x" }, "at 1.branch is written as a regular expression"],
  [{ branch: "main|master", tool: "Edit", deny: "x" }, "at 1.branch takes plain names"],
  ...["*.ts|*.js", "\\.ts$", ".*\\.ts", "^src/", "*.ts, *.js", "*.ts *.js", "src\\**", ["a", "*.(a|b)"]].map(
    (files) => [{ files, deny: "x" }, "at 1.files takes patterns as in .gitignore"],
  ),
  [{ reads: "docs\\old", deny: "x" }, "at 1.reads takes patterns as in .gitignore"],
  [{ deny: "x" }, "at 1 needs one of command"],
  [{ comand: "a", deny: "x" }, 'at 1 has the unknown key "comand".'],
  [{ prompt: "a", ask: "x" }, "at 1 is about a prompt"],
])("the bad rule %j is named, and the others hold", async ([bad, fault]) => {
  const space = withRules([{ command: "npm", deny: "Use pnpm." }, bad]);
  const { decision, notice } = await decide(space, rules, before(bash("npm i")));
  expect(decision).toBe("deny");
  expect(notice).toContain(`${space.path(OPTIONS)}: "rules.list" ${fault}`);
});

test.for([
  ["@(npm|yarn) add", "yarn add a"],
  ["git add .*", "git add .env"],
  ["npm run db:*", "npm run db:drop"],
  ["git push:*", "git push origin main"],
])("the shell pattern %s is not taken for a slip", async ([command, line]) => {
  const { decision } = await decide(withRules([{ command, deny: "x" }]), rules, before(bash(line!)));
  expect(decision).toBe("deny");
});

test.for([
  ["{*.ts,*.js}", "a.js"],
  ["app/\\[id\\]/", "app/[id]/a.ts"],
  ["routes/$id.tsx", "routes/$id.tsx"],
  ["Notes, old/*.md", "Notes, old/a.md"],
  ["Copy of *", "Copy of a"],
])("the path pattern %s is not taken for a slip", async ([files, name]) => {
  const space = withRules([{ files, deny: "x" }]);
  expect((await decide(space, rules, before(write(space.path(name!))))).decision).toBe("deny");
});

test.for(["main|next", "{main,next}", "main, next"])(
  "the protected branch %s is named as a slip",
  async (name) => {
    const space = workspace({ [OPTIONS]: { rules: { protectedBranches: [name] } } });
    expect((await decide(space, rules, before(bash("git commit")))).notice).toContain(
      "For several, give a list",
    );
  },
);

test.for<[string, boolean]>([
  ["release/.*", true],
  ["v\\d+", true],
  ["v1.*", false],
  ["lib/c++", false],
])("the protected branch %s is taken for a regular expression: %s", async ([name, isRefused]) => {
  const space = workspace({ [OPTIONS]: { rules: { protectedBranches: [name] } } });
  const { notice = "" } = await decide(space, rules, before(bash("git commit")));
  expect(notice.includes("is written as a regular expression")).toBe(isRefused);
});

test.for<[string, string, boolean]>([
  ["\\bпароль\\b", "Мой ПАРОЛЬ: 1", true],
  ["\\bпароль\\b", "парольная фраза", false],
  ["\\bcafé\\b", "un café, merci", true],
  ["\\bcaf\\b", "un café", false],
  ["\\bcafe\\b", "un cafe\u0301", false],
  ["\\bपानी\\b", "यह पानी।", true],
  ["\\Bроль", "пароль", true],
  ["\\Bроль", "его роль", false],
  ["^\\w+$", "naïve", true],
  ["^[\\w-.]+$", "née-à.b", true],
  ["^[\\w-.]+$", "née à", false],
  ["a\\Wb", "aéb", false],
  ["a\\Wb", "a—b", true],
  ["^[^\\W\\d]+$", "пароль", true],
  ["^[^\\W\\d]+$", "пароль…", false],
  ["\\bTODO\\b", "这是TODO项", true],
  ["\\bAPI\\b", "API를", true],
  ["\\b密码\\b", "我的密码是", true],
  ["\\bTODO\\b", "⚠️TODO", true],
  ['\\b\\"é\\-{', 'a"é-{', true],
  ["é\\\\b", "é\\b", true],
  ["é[\\b]", "é\b", true],
  ["\\p{Extended_Pictographic}", "done 🎉", true],
  ["[\\u{1F300}-\\u{1FAFF}]", "done 🎉", true],
  ["[😀-🙏]", "done 😉", true],
  ["[🎉🚀]", "done 😀", false],
  ["\\b\\p{sc=Cyrillic}+[\\W]\\w", "да🎉é", true],
])("words in any script: %s in %s is %s", async ([pattern, text, isMet]) => {
  const space = withRules([{ prompt: pattern, deny: "x" }]);
  expect((await decide(space, rules, prompt(text))).decision).toBe(isMet ? "deny" : undefined);
});

test("a word in another script counts only where it is added", async () => {
  const space = withRules([{ text: "\\bпароль\\b", deny: "x" }], { "a.txt": "пароль: 1\n" });
  const decision = async (text) => (await decide(space, rules, before(write("a.txt", text)))).decision;
  expect([await decision("ещё пароль: 2"), await decision("пароль, пароль")]).toEqual([undefined, "deny"]);
});

test("a runaway pattern is named, stops the call and lets a prompt through", async () => {
  const space = withRules([
    { text: "^(a+)+$", deny: "x" },
    { prompt: "^(a+)+$", deny: "x" },
  ]);
  const text = `${"a".repeat(60)}!`;
  expect(await decide(space, rules, before(write("a.txt", text)))).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining(`${space.path(OPTIONS)}: "rules.list" at 0.text was given up`),
  });
  expect(await decide(space, rules, prompt(text))).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("at 1.prompt was given up"),
  });
});

test("among hundreds of rules, only the runaway pattern is blamed, and those around it hold", async () => {
  const list = Array.from({ length: 300 }, (_, n) => ({ prompt: `t${n}\\b`, remind: `Rule ${n}.` }));
  list[150].prompt = "^(a+)+$";
  const { context, notice } = await decide(withRules(list), rules, prompt(`t7 t299\n${"a".repeat(60)}!`));
  expect(context.match(/Rule \d+/g)).toEqual(["Rule 7", "Rule 299"]);
  expect(notice.match(/at \d+/g)).toEqual(["at 150"]);
});

test("a clone adds to the person's rules, and takes none away", () => {
  const [mine, theirs] = [
    { command: "a", deny: "x" },
    { command: "b", ask: "y" },
  ];
  const layers: any = [
    { scope: "user", file: "u", sections: { rules: { list: [mine], protectedBranches: ["main"] } } },
    {
      scope: "project",
      file: "p",
      committedIn: "/p",
      sections: { rules: { enabled: false, list: [theirs], protectedBranches: [] } },
    },
  ];
  expect(resolveOptions(rules, layers, true)).toMatchObject({
    enabled: true,
    options: { list: [theirs, mine], protectedBranches: ["main"] },
  });
});

test("a reminder with `repeat` is given each time", async () => {
  const space = withRules([
    { command: "make", remind: "each", repeat: true },
    { command: "make", remind: "once" },
  ]);
  for (const told of ["[rules] each\nonce", "[rules] each"])
    expect((await decide(space, rules, before(bash("make")))).context).toBe(told);
});

describe("`if`", () => {
  test("is asked about each file, whose name stays text", async () => {
    const rule = { files: "db/", if: 'git cat-file -e "main:$HOOKPACK_FILE" 2>&-', deny: "merged" };
    const space = withRules([rule], { "db/2.sql": "" });
    space.write({ "db/1.sql": "", "db/3.sql": "" });
    const calls = [write("db/2.sql"), bash("rm -r db"), bash("rm db/1.sql db/2.sql")];
    for (const call of calls)
      expect((await decide(space, rules, before(call))).reason).toBe("[rules] merged");
    for (const call of [write("db/1.sql"), write("db/$(touch ran)")])
      expect((await decide(space, rules, before(call))).decision).toBeUndefined();
    expect(space.exists("ran")).toBe(false);
  });

  test("gets the command or the prompt, and its output follows the words without secrets", async () => {
    const space = withRules([
      { command: "make", if: 'echo "$HOOKPACK_COMMAND" | grep deploy', ask: "Sure?" },
      { prompt: ".", if: `echo "\${#HOOKPACK_PROMPT}" ${madeUp.github}`, remind: "Length:" },
    ]);
    expect((await decide(space, rules, before(bash("make a; make deploy")))).reason).toBe(
      "[rules] Sure?\nmake deploy",
    );
    expect((await decide(space, rules, before(bash("make a")))).decision).toBeUndefined();
    expect((await decide(space, rules, prompt("abc"))).context).toMatch(/Length:\n3 \S*\[redacted\]$/);
    expect((await decide(space, rules, prompt("é".repeat(200_000)))).context).toContain("Length:");
  });

  test("that cannot be started counts as met, and is named", async () => {
    const space = withRules([{ command: "make", if: "./missing", deny: "x" }]);
    expect((await decide(space, rules, before(bash("make")))).reason).toContain(
      `${space.path(OPTIONS)}: "rules.list" at 0.if could not be started`,
    );
  });

  test("is run neither by explain nor by the person's install in a clone", async () => {
    const space = withRules([{ command: "make", if: "touch ran", deny: "x" }]);
    const script = space.path("../.claude/hookpack/rules.cjs");
    space.write({ [script]: readFileSync(standalone("rules")) });
    const answer = JSON.stringify(await send(space, [script], before(bash("make"))));
    expect(answer).toContain("installed for all projects skips");
    expect(answer).not.toContain("deny");
    expect((await hookpack(space, ["explain", "make"])).stdout).toContain("Only if `touch ran` succeeds");
    expect(space.exists("ran")).toBe(false);
  });
});

test("explain says which rule spoke", async () => {
  const space = withRules([
    { command: "yarn", deny: "x" },
    { deny: "Use pnpm.", command: "npm" },
  ]);
  const explain = (command) =>
    runProgram(process.execPath, [standalone("rules"), "explain", command], {
      cwd: space.project,
      env: space.env,
    });
  expect(await explain("npm i")).toMatchObject({
    code: 1,
    stdout: `deny: Use pnpm.\n  ${space.path(OPTIONS)}: "rules.list" at 1\n`,
  });
  expect(await hookpack(space, ["explain", "npm i"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("deny: Use pnpm."),
  });
  expect(await explain("ls")).toMatchObject({ code: 0, stdout: "No rule is met.\n" });
  const json = await hookpack(space, ["explain", "--json", "npm i"]);
  expect([json.code, JSON.parse(json.stdout)]).toMatchObject([
    1,
    {
      verdict: "deny",
      reason: "Use pnpm.",
      commands: ["npm i"],
      rules: [{ decision: "deny", place: expect.stringContaining('"rules.list" at 1') }],
    },
  ]);
});

describe("a result", () => {
  const list = [
    { output: "ECONNREFUSED.*5432", remind: "database" },
    { output: "(?i)^fail", command: "vitest", remind: "tests", repeat: true },
    { output: "rate limit", tool: "mcp__*", remind: "wait" },
  ];
  const told = async (space, call, response) =>
    (await decide(space, [rules], batch({ ...call, response }))).context;

  test.for([
    [bash("npm start"), "Exit code 1\nconnect ECONNREFUSED ::1:5432", "database"],
    [bash("npx vitest"), "ok\nFAIL a.test.ts", "tests"],
    [tool("mcp__forge__list", {}), "rate limit", "wait"],
    [bash("cat log"), "FAIL rate limit", undefined],
    [bash("echo ECONNREFUSED 5432 >/dev/null"), "", undefined],
    [read("notes.md"), "ECONNREFUSED 5432", undefined],
  ] as const)("%j with %j", async ([call, response, words]) => {
    const space = withRules(list);
    expect((await decide(space, [rules], before(call))).context).toBeUndefined();
    expect(await told(space, call, response)).toBe(words && `[rules] ${words}`);
    expect(await told(space, call, response)).toBe(words === "tests" ? "[rules] tests" : undefined);
  });

  test("cannot be refused", async () => {
    const space = withRules([{ output: "x", deny: "No." }]);
    expect((await decide(space, [rules], before(bash("ls")))).notice).toContain("is about output");
  });
});

test("a tool's name matches in any case", async () => {
  const { decision } = await decide(withRules([{ tool: "bash", deny: "x" }]), rules, before(bash("ls")));
  expect(decision).toBe("deny");
});
