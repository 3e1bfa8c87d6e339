import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { parse } from "dotenv";
import fc from "fast-check";
import { expect, test } from "vitest";
import hook from "../../../hooks/env-loader.ts";
import setup from "../../../hooks/setup.ts";
import { madeUp, noise } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { event, sessionStart } from "../../../hooks/lib/testing/payloads.ts";
import { fire } from "../../support/run.ts";
import { envFileOf, shellEnvironment } from "../../support/shell-environment.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";

const folder = (files) => workspace(files, { git: false });
const withOptions = (options) => ({ ".claude/hookpack.json": { "env-loader": options } });

async function load(space, payload: any = sessionStart(), env = {}) {
  const outcome = await decide(space, hook, payload, { CLAUDE_ENV_FILE: envFileOf(space), ...env });
  return { ...outcome, shell: shellEnvironment(space, { env }) };
}

function scriptOf(space) {
  const [session] = readdirSync(join(space.state, "sessions"));
  return join(space.state, "sessions", session!, "env.sh");
}

test.for([["env-loader"], [["env-loader"]]])(
  "%j exports facts and values, and tells only names",
  async ([hooks]) => {
    const space = workspace({
      "package.json": { name: "shop", version: "1.2.3" },
      ".env": `PORT=3000\nREGION=lisbon\nAPI_TOKEN=${madeUp.github}\nNODE_ENV=production\n`,
      ".env.local": "PORT=4000\n",
    });
    const { context } = await fire(space, hooks, sessionStart(), {
      env: { CLAUDE_ENV_FILE: envFileOf(space) },
    });
    expect(context.split("\n")).toEqual([
      "[env-loader] Set in your Bash commands: PROJECT_NAME, PROJECT_VERSION, GIT_BRANCH, PORT, REGION",
      "Not exported (secret): API_TOKEN",
      "Not exported (changes what programs run): NODE_ENV",
    ]);
    const facts = { PROJECT_NAME: "shop", PROJECT_VERSION: "1.2.3", GIT_BRANCH: "main" };
    expect(shellEnvironment(space)).toMatchObject({ ...facts, PORT: "4000", REGION: "lisbon" });
    expect(readFileSync(scriptOf(space), "utf8")).not.toContain(madeUp.github);
  },
);

test.for([
  [{ "pyproject.toml": '[project]\nname = "api"\nversion = "2.0"\n' }, "api", "2.0"],
  [{ "package.json": {}, "pyproject.toml": "[tool.poetry]\nname = 'old'\n" }, "old", undefined],
  [{ "Cargo.toml": '[package]\nname = "cli"\nversion.workspace = true\n' }, "cli", undefined],
  [{ "package.json": { name: "it's $(touch ran)" } }, "it's $(touch ran)", undefined],
  [{ "package.json": "{ broken" }, "project", undefined],
  [{ "package.json": { name: "npm" }, ".env": "PROJECT_NAME=Mine" }, "Mine", undefined],
] as const)("name and version of %j", async ([files, name, version]) => {
  const { shell } = await load(folder(files));
  expect([shell.PROJECT_NAME, shell.PROJECT_VERSION, shell.GIT_BRANCH]).toEqual([name, version, undefined]);
});

test("values are text, and bad lines cost only themselves", async () => {
  const lines = [
    "\uFEFFFIRST=$(touch ran)",
    "export TICKS='`touch ran`'",
    'LINES="one\\ntwo',
    'three"',
    "not a line at all ' (",
    "dotted.name=1",
    "9LIVES=1",
    "ZERO=a\0b",
    "\tGREEK = καλημέρα 🌍 # comment",
    "OPEN='never closed",
  ];
  const space = folder({ ".env": lines.join("\r\n") });
  const { shell, context } = await load(space);
  expect(shell).toMatchObject({
    FIRST: "$(touch ran)",
    TICKS: "`touch ran`",
    LINES: "one\ntwo\nthree",
    GREEK: "καλημέρα 🌍",
    OPEN: "'never closed",
  });
  expect(context).toContain("(not a name that a shell takes): dotted.name, 9LIVES");
  expect(context).toContain("(not UTF-8 text): ZERO");
  expect(space.exists("ran")).toBe(false);
});

test("a value that loaders end at different places is withheld", async () => {
  const { shell, context } = await load(
    folder({
      ".env": 'PAGE=http://localhost/#/a\nTINT=#fff\nQUOTED="#fff"\nNOTED=a #b#c\nBLANK= # none\nMENDED=a#b',
      ".env.local": "MENDED='a#b'",
    }),
  );
  expect(context).toMatch(/\(has a # outside quotes\): PAGE, TINT$/);
  expect(shell).toMatchObject({ QUOTED: "#fff", NOTED: "a", BLANK: "", MENDED: "a#b" });
  expect(shell.PAGE).toBeUndefined();
});

test("a value with an escape that only some loaders decode is withheld", async () => {
  const lines = String.raw`LIMITS="{\"a\": 1}"
    SHARE="C:\\data"
    OWNER='it\'s'
    LINES="a\nb"
    LITERAL='C:\temp'
    BARE=C:\\temp`;
  const { shell, context } = await load(folder({ ".env": lines }));
  expect(context).toMatch(/\(has a backslash escape\): LIMITS, SHARE, OWNER$/);
  expect(shell).toMatchObject({ LINES: "a\nb", LITERAL: "C:\\temp", BARE: "C:\\\\temp" });
  expect(shell.LIMITS).toBeUndefined();
});

test("a file may be in the home folder", async () => {
  const space = folder({ ...withOptions({ files: ["~/.env"] }), "../.env": "REGION=lisbon" });
  await fire(space, "env-loader", sessionStart(), { env: { CLAUDE_ENV_FILE: envFileOf(space) } });
  expect(shellEnvironment(space).REGION).toBe("lisbon");
});

test("any file arrives as dotenv parses it", async () => {
  const space = folder(withOptions({ include: ["V*"] }));
  const piece = fc.constantFrom(..."'\"`\\$(){}#!= \t\n*;&é".split(""), "\r\n", "\\n", "word");
  const values = fc.array(fc.string({ unit: piece, maxLength: 8 }), { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(values, async (written) => {
    const text = written.map((value, index) => `V${index}=${value}`).join("\n");
    space.write({ ".env": text });
    const ours = (all) => Object.fromEntries(Object.entries(all).filter(([name]) => /^V\d/.test(name)));
    expect(ours((await load(space)).shell)).toEqual(ours(parse(text)));
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test("secrets and variables that change programs are withheld unless included", async () => {
  const secrets = {
    DB_PASSWORD: "hunter2",
    DATABASE_URL: ["postgres://app", "pw@db/app"].join(":"),
    HARMLESS_NAME: madeUp.stripe,
    GREETING: "encrypted:abc",
  };
  const programSettings =
    "NODE_OPTIONS LD_PRELOAD BASH_ENV CI GIT_DIR npm_config_registry PYTHONPATH https_proxy path";
  const values = { ...secrets, ...Object.fromEntries(programSettings.split(" ").map((name) => [name, "x"])) };
  const text = Object.entries(values)
    .map((pair) => pair.join("="))
    .join("\n");
  const space = workspace({ ".env": `${text}\nPATH=/nowhere\nGIT_BRANCH=other` });
  const { shell, context } = await load(space);
  expect(Object.keys(values).filter((name) => name in shell)).toEqual([]);
  expect(shell).toMatchObject({ PATH: space.env.PATH, GIT_BRANCH: "main" });
  for (const value of Object.values(secrets)) expect(context).not.toContain(value);

  space.write(withOptions({ include: ["DB_*", "CI"] }));
  const included = (await load(space)).shell;
  expect(Object.keys(values).filter((name) => name in included)).toEqual(["DB_PASSWORD", "CI"]);
});

test("the last line of an unquoted key is not taken for a name", async () => {
  const tail = `K${noise(40)}`;
  const { shell, context } = await load(folder({ ".env": `SIGNING_KEY=${noise(64)}\n${tail}==\n` }));
  expect(context + JSON.stringify(shell)).not.toContain(tail);
});

test.for([
  [".env.test", "DB=test", undefined],
  ["ci.env", "DB=", undefined],
  ["packages/api/.env.test", "DB=test", undefined],
  ["packages/api/.env", "DB=api", undefined],
  ["phpunit.xml", '<php><env name="DB" value=":memory:"/></php>', undefined],
  ["phpunit.xml.dist", "<php><server force='true' name='DB' value='test'/></php>", undefined],
  ["tests/conftest.py", 'os.environ.setdefault(\r\n  "DB", f"sqlite:///{path}")', undefined],
  ["tests/conftest.py", 'DB = os.environ["DB"]', "dev"],
  [".env.test", "DB=dev", "dev"],
  [".env.example", "DB=fill-me-in", "dev"],
  ["node_modules/x/.env", "DB=theirs", "dev"],
])("with %s holding %s, DB is %s", async ([file, text, expected]) => {
  const { shell, context } = await load(folder({ ".env": "DB=dev\nPORT=1", [file!]: text }));
  expect([shell.DB, shell.PORT]).toEqual([expected, "1"]);
  expect(context!.includes(`(set differently in ${file}): DB`)).toBe(!expected);
});

test("one package's value is not exported over that of the package beside it", async () => {
  const space = workspace({ "apps/web/.env": "DB=web\nWEB=1", "apps/api/.env": "DB=api" });
  const { shell, context } = await load(space, { ...sessionStart(), cwd: space.path("apps/web") });
  expect([shell.DB, shell.WEB]).toEqual([undefined, "1"]);
  expect(context).toContain("(set differently in apps/api/.env): DB");
});

test("a variable that is set wins, even if only the shell's profile sets it", async () => {
  const space = folder({ ".env": "A=file\nB=file\nC=file" });
  const { context } = await load(space, sessionStart(), { A: "" });
  expect(context).toContain("PROJECT_NAME, B, C");
  expect(shellEnvironment(space, { env: { A: "", B: "profile" } })).toMatchObject({
    A: "",
    B: "profile",
    C: "file",
  });
});

test("it follows the files, the branch and the working directory", async () => {
  const space = workspace({ ".env": "A=1\nGONE=1", "web/.env": "WEB=1" });
  const { watch, shell } = await load(space);
  expect(watch).toEqual(expect.arrayContaining([".env", ".env.local", ".git/HEAD"].map(space.path)));
  expect(shell).not.toHaveProperty("WEB");

  space.write({ ".env": "A=2" });
  space.git("checkout", "-b", "it's/$next");
  const changed = await load(space, event("FileChanged", { file_path: ".env" }));
  expect([changed.shell.A, changed.shell.GONE, changed.shell.GIT_BRANCH]).toEqual([
    "2",
    undefined,
    "it's/$next",
  ]);

  expect((await load(space, event("CwdChanged", { cwd: space.path("web") }))).shell).toMatchObject({
    A: "2",
    WEB: "1",
  });
  writeFiles(space.root, { ".env": "OUTSIDE=1" });
  const away = await load(space, event("CwdChanged", { cwd: space.root }));
  expect([away.shell.A, away.shell.WEB, away.shell.OUTSIDE]).toEqual(["2", undefined, undefined]);
});

test("a virtual environment is activated, unless it came with the repository", async () => {
  const space = workspace();
  space.write({ ".env/pyvenv.cfg": "", ".env/bin/python": "" });
  const { shell, notice } = await load(space);
  expect(shell).toMatchObject({
    VIRTUAL_ENV: space.path(".env"),
    PATH: `${space.path(".env/bin")}:${space.env.PATH}`,
  });
  expect(notice).toBeUndefined();
  expect((await load(space, sessionStart(), { VIRTUAL_ENV: "/mine" })).shell.PATH).toBe(space.env.PATH);
  space.commit();
  expect((await load(space)).shell.PATH).toBe(space.env.PATH);
});

test("a .venv that is made later is active for the next command, unless it is committed", async () => {
  const space = workspace({}, { name: "it's a project" });
  expect((await load(space)).shell.VIRTUAL_ENV).toBeUndefined();
  space.write({ ".venv/pyvenv.cfg": "" });
  expect(shellEnvironment(space).PATH).toBe(`${space.path(".venv/bin")}:${space.env.PATH}`);
  space.commit();
  expect(shellEnvironment(space).PATH).toBe(space.env.PATH);
});

test("an env file that setup copies into a worktree is loaded at once", async () => {
  const space = workspace({ ".gitignore": ".env", ".claude/hookpack.json": { setup: { copy: [".env"] } } });
  space.write({ ".env": "PORT=1" });
  space.git("worktree", "add", "../tree");
  const start = { ...sessionStart(), cwd: space.path("../tree") };
  await decide(space, [hook, setup], start, { CLAUDE_ENV_FILE: envFileOf(space) });
  expect(shellEnvironment(space).PORT).toBe("1");
});

test.for([
  ["it is UTF-16", Buffer.from("\uFEFFA=1", "utf16le")],
  ["it is over 1024 KB", "A=1\n".repeat(300_000)],
] as const)("a file is skipped, and the person told once, when %s", async ([cause, content]) => {
  const space = folder({ ".env": content, ".env.local": "B=2" });
  expect(await load(space)).toMatchObject({ notice: expect.stringContaining(cause), shell: { B: "2" } });
  expect((await load(space)).notice).toBeUndefined();
});

test("a pipe named .env is not waited for", async () => {
  const space = folder({ ".env.local": "B=2" });
  execFileSync("mkfifo", [space.path(".env")]);
  expect((await load(space)).shell.B).toBe("2");
});

test("a resumed conversation is told the names only when they have changed", async () => {
  const space = folder({ ".env": "PORT=1\n" });
  await load(space);
  expect((await load(space, sessionStart("resume"))).context).toBeUndefined();
  space.write({ ".env": "PORT=1\nREGION=eu\n" });
  expect((await load(space, sessionStart("resume"))).context).toContain("REGION");
});

test("the files are private, bounded and no larger after 100 resumes", async () => {
  const space = folder({ ".env": `HUGE=${"a ".repeat(100_000)}\nSMALL=1` });
  const { shell, context } = await load(space);
  expect([shell.HUGE, shell.SMALL]).toEqual([undefined, "1"]);
  expect(context).toContain("(over the limit of 64 KB in all): HUGE");
  const measure = () =>
    [envFileOf(space), scriptOf(space)]
      .map((file) => statSync(file))
      .map(({ size, mode }) => [size, mode & 0o777]);
  const before = measure();
  for (let round = 0; round < 100; round++) {
    await decide(space, hook, sessionStart("resume"), { CLAUDE_ENV_FILE: envFileOf(space) });
  }
  expect(measure()).toEqual(before.map(([size]) => [size, 0o600]));
});

test("another hook's lines in the env file survive", async () => {
  const space = folder({ ".env": "A=1" });
  writeFiles(space.root, { [relative(space.root, envFileOf(space))]: "export THEIRS=1" });
  expect((await load(space)).shell).toMatchObject({ A: "1", THEIRS: "1" });
});

test("without an env file from the client it does nothing", async () => {
  expect((await fire(folder({ ".env": "A=1" }), "env-loader", sessionStart())).silent).toBe(true);
});

test("keys with a word in front, recovery phrases and values that hold a reference are withheld", async () => {
  const phrase = "wolf tide maple orbit canyon velvet ember lunar pistol garden frost ridge";
  const withheld = {
    MAILGUN: `key-${noise(32, "", "hex")}`,
    MAILER: `token_${noise(32)}`,
    MNEMONIC: "short one",
    SEED_PHRASE: "short one",
    DEPLOYER: phrase,
    VITE_API_URL: "http://${HOST}/api",
    BARE: "$HOST/api",
    FALLBACK: "${MISSING:-x}",
  };
  const exported = { HOST: "localhost", PRICE: "$5", SEED: "42", TITLE: "the key-value store", END: "^a$" };
  const lines = Object.entries({ ...withheld, ...exported }).map((pair) => pair.join("="));
  const { shell, context } = await load(folder({ ".env": lines.join("\n") }));
  expect(Object.keys(withheld).filter((name) => name in shell)).toEqual([]);
  expect(shell).toMatchObject(exported);
  expect(context).toContain("(refers to another variable): VITE_API_URL, BARE, FALLBACK");
});
