import { afterAll, describe, expect, test } from "vitest";
import hook from "../../../hooks/secret-guard.ts";
import { madeUp, noise, pem } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { bash, before, edit, event, prompt, read, write } from "../../../hooks/lib/testing/payloads.ts";
import { fire } from "../../support/run.ts";
import { makeSecretFixture } from "../../support/secret-fixture.ts";
import { workspace } from "../../support/workspace.ts";

const space = makeSecretFixture();
afterAll(space.remove);

const verdict = async (call, where: any = space) =>
  (await decide(where, hook, before(call))).decision ?? "pass";

test.for([
  [".env", "deny"],
  ["settings.txt", "deny"],
  ["../.ssh/id_ed25519", "deny"],
  ["../.aws/credentials", "deny"],
  [".env.example", "pass"],
  [".env.test", "pass"],
  ["certs/cert.pem", "pass"],
  ["src/app.js/missing", "pass"],
])("Read %s: %s", async ([path, expected]) => {
  expect(await verdict(read(path))).toBe(expected);
});

test.for<any>([
  [{ path: ".env" }, "deny"],
  [{ glob: ".env*" }, "deny"],
  [{ glob: "*" }, "deny"],
  [{ glob: "*.js,*.{pem,crt}", pattern: "(?i)begin rsa" }, "deny"],
  [{ path: "../.aws", pattern: "SECRET", "-i": true }, "deny"],
  [{ path: "../.aws", pattern: "SECRET" }, "pass"],
  [{}, "pass"],
  [{ glob: "*.js" }, "pass"],
  [{ path: ".env", pattern: "^\\w+=", "-o": true }, "pass"],
  [{ glob: "*", pattern: "process\\.env" }, "pass"],
  [{ path: ".env", output_mode: "count" }, "pass"],
])("Grep %j: %s", async ([input, expected]) => {
  expect(
    await verdict({ tool: "Grep", input: { pattern: "API_KEY", output_mode: "content", ...input } }),
  ).toBe(expected);
});

describe("writes", () => {
  const code = `const key = "${madeUp.anthropic}";\n`;

  test.for<any>([
    ["a new source file", write("src/new/config.js", code), "ask"],
    ["a value alone", edit(".env.example", "your-key-here", noise(32)), "ask"],
    ["a notebook", { tool: "NotebookEdit", input: { notebook_path: "a.ipynb", new_source: code } }, "ask"],
    ["an ignored file", write(".env", code), "pass"],
    ["an ignored folder", write("scratch/try.js", code), "pass"],
    ["a file outside the repository", write("../notes.txt", code), "pass"],
    [
      "a credential that is there already",
      write("src/legacy.js", `// Old\n${space.read("src/legacy.js")}`),
      "pass",
    ],
    ["the removal of one", edit("src/legacy.js", `"${madeUp.stripe}"`, "process.env.TOKEN"), "pass"],
    ["a public key", write("src/key.js", pem("PUBLIC KEY")), "pass"],
  ])("%s", async ([, call, expected]) => {
    expect(await verdict(call)).toBe(expected);
  });

  test("names the kind and the line, never the value", async () => {
    const { reason } = await decide(
      space,
      hook,
      before(edit("src/app.js", "process.env.API_KEY", `"${madeUp.aws}"`)),
    );
    expect(reason).toContain("(AWS access key, line 2) to src/app.js");
    expect(reason).not.toContain(madeUp.aws);
  });
});

test("follows the user's lists", async () => {
  const options = {
    "secret-guard": { files: ["vault/", "~/.company"], allow: ["test/keys/"], prompts: false },
  };
  const own = workspace({
    ".claude/hookpack.json": options,
    "vault/a.txt": "pin 1",
    "test/keys/a.pem": madeUp.privateKey,
  });
  expect(await verdict(read("vault/a.txt"), own)).toBe("deny");
  expect(await verdict(bash("cat ~/.company"), own)).toBe("deny");
  expect(await verdict(bash("grep -r pin ."), own)).toBe("deny");
  expect(await verdict(read("test/keys/a.pem"), own)).toBe("pass");
  expect(await verdict(write("test/keys/b.pem", madeUp.privateKey), own)).toBe("pass");
  expect((await decide(own, hook, prompt(madeUp.github))).decision).toBeUndefined();
});

test.for<any>([
  ["Monitor", before({ tool: "Monitor", input: { command: "tail -f .env" } })],
  ["PowerShell", before({ tool: "PowerShell", input: { command: "Get-Content .env" } })],
  [
    "a Skill's inline shell",
    event("PreSkillShellCommand", { tool_name: "Bash", tool_input: { command: "cat .env" } }),
  ],
])("covers %s", async ([, payload]) => {
  expect((await fire(space, "secret-guard", payload)).reason).toContain("secrets from .env");
});

describe("prompts", () => {
  test("holds one back, and says how to send it", async () => {
    const held = await fire(space, "secret-guard", prompt(`Use\n${madeUp.github}`));
    expect(held).toMatchObject({
      decision: "block",
      reason: expect.stringContaining("GitHub token, line 2"),
    });
    expect(held.stdout).not.toContain(madeUp.github);
    const [word] = /#\S+/.exec(held.reason)!;
    expect((await fire(space, "secret-guard", prompt(`Use ${madeUp.github} ${word}`))).silent).toBe(true);
  });

  test.for([
    "Set API_KEY=your-key in .env",
    "The password: field is empty",
    `Revert ${noise(40, "", "hex")}`,
  ])("sends %j", async (text) => {
    expect((await decide(space, hook, prompt(text))).decision).toBeUndefined();
  });
});

test.for([
  ["$env:DEPLOY_TOKEN", "deny"],
  ['Write-Host "token: $env:deploy_token"', "deny"],
  ["Get-ChildItem env: | Sort-Object Name", "deny"],
  ["Get-Item Env:\\DEPLOY_TOKEN", "deny"],
  ["gci -Recurse -Force | Select-String API_KEY", "deny"],
  ["gci src -Recurse | Select-String API_KEY", undefined],
  ["git log | Select-String API_KEY", undefined],
  ["$env:PATH", undefined],
  ["if ($env:DEPLOY_TOKEN) { 'set' }", undefined],
  ["$token = $env:DEPLOY_TOKEN", undefined],
  ["$env:DEPLOY_TOKEN | docker login --password-stdin", undefined],
])("PowerShell: %s", async ([command, decision]) => {
  const call = before({ tool: "PowerShell", input: { command } });
  expect((await decide(space, hook, call, { DEPLOY_TOKEN: madeUp.stripe })).decision).toBe(decision);
});

test.for([
  ["Look at @.env, please", "deny"],
  ["@web/.env.local#L1", "deny"],
  ['Is @"certs/key.pem" valid?', "deny"],
  ["Use @~/.aws/credentials", "deny"],
  ["Look at @.env #send-secret", undefined],
  ["Copy @.env.example to .env", undefined],
  ["Make @.env.production", undefined],
  ["Write to me@.env", undefined],
])("a prompt that attaches a file: %s", async ([text, decision]) => {
  expect((await decide(space, hook, prompt(text))).decision).toBe(decision);
});

test.for([
  ["load", "gc .env | % { $name, $value = $_.Split('='); Set-Item env:$name $value }; npm start"],
  ["list the names in", "gc .env | % { ($_ -split '=')[0] }"],
])("lets PowerShell %s an environment file", async ([, command]) => {
  expect(await verdict({ tool: "PowerShell", input: { command } })).toBe("pass");
});

test.for([
  ["a 1 MB heredoc", `cat > notes.md <<EOF\n${"The token is read from .env.\n".repeat(35_000)}EOF`],
  [
    "2,000 searches and adds",
    Array.from({ length: 2000 }, (_, n) => `grep -r word${n} .; git add f${n}`).join("; "),
  ],
])("passes %s", async ([, command]) => {
  expect(await verdict(bash(command))).toBe("pass");
});

test("judges the text of a sed over 9,000 files, and of the command after it", async () => {
  const sed = (text, files) => `sed -i 's/old/${text}/' ${files}`;
  const many = sed("new", "src/file{1..9000}.js");
  expect(await verdict(bash(many))).toBe("pass");
  const leaking = bash(`${many}; ${sed(madeUp.anthropic, "src/app.js")}`);
  expect((await decide(space, hook, before(leaking))).reason).toMatch(/Anthropic API key.*src\/app\.js/);
});
