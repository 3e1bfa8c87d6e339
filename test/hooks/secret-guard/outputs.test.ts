import { afterAll, expect, test } from "vitest";
import hook from "../../../hooks/secret-guard.ts";
import { decodeCall } from "../../../hooks/lib/clients/tools.ts";
import { encodeReply } from "../../../hooks/lib/clients/encode.ts";
import { mergeOutcomes } from "../../../hooks/lib/runtime/merge.ts";
import { HIDDEN, mayShow } from "../../../hooks/lib/secrets/leaks/hidden.ts";
import { after, bash, before, edit, read, tool, write } from "../../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../../hooks/lib/testing/workspace.ts";
import { jwt, madeUp, noise, pem } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";

const [random, deep, fixture] = [
  noise(24, "random"),
  noise(20, "deep"),
  pem("PRIVATE KEY", noise(64, "test")),
];
const space = workspace({
  ".gitignore": ".env\n*.tfvars\n*.pem\n",
  ".env.example": "ADMIN_PASSWORD=local-admin-1\n",
  "guide.md": `Secrets show as ${HIDDEN}.\n`,
  "fixtures/key.pem": fixture,
  "web/.mcp.json": { mcpServers: { a: { env: { API_TOKEN: "${API_TOKEN}" } } } },
  ".claude/settings.json": { env: { NODE_ENV: "test" } },
});
space.write({
  "../.claude/hookpack.json": { "secret-guard": { allow: ["fixtures/"] } },
  ".env": `\uFEFFDB_PASSWORD="Summer-2026!"\r\nPG_PASSWORD=postgres\r\nADMIN_PASSWORD=local-admin-1\r\nVENDOR=${random}\r\nHOST=api.shop.internal\r\nURL=mysql://app:w1nter-pw@db/shop\r\n`,
  "infra/prod/terraform.tfvars": `db_password = "${deep}"\n`,
  "key.pem": madeUp.privateKey,
  ".npmrc": `registry=https://npm.invalid\n//npm.invalid/:_authToken=${noise(36)}\n`,
  ".mcp.json": { mcpServers: { a: { args: ["--api-key", noise(32)] } } },
  "app/keystore.properties": `keyPassword=${noise(22)}\n`,
  "app/appsettings.json": { Db: { Password: noise(24, "appsettings") } },
  "app/config/mail.yml": `password: ${noise(24, "mail")}\n`,
  "app/local.properties": "sdk.dir=/opt/android\n",
  "app/application-local.yml": `mail:\n  password: ${noise(26)}\n`,
  "app/appsettings.Local.json": { Db: { Password: "postgres" } },
  ".claude/settings.local.json": { env: { GITHUB_TOKEN: madeUp.github } },
});
afterAll(space.remove);

/** The result as the client gets it back. */
async function seen(call, tool_response, where = space) {
  const payload = after(call, { tool_response });
  const { stdout = "{}" } = encodeReply("PostToolUse", await decide(where, hook, payload), payload);
  expect(stdout).not.toContain("Did not run");
  return JSON.parse(stdout).hookSpecificOutput?.updatedToolOutput ?? tool_response;
}
const printed = async (stdout, command = "./app") =>
  (await seen(bash(command), { stdout, stderr: "" })).stdout;

test.for([
  ["a provider's key", madeUp.anthropic],
  ["a Gemini key", `AQ${"."}Ab8RN6${noise(20)}-${noise(23)}`],
  ["a Vercel token", `vcp${"_"}${noise(56)}`],
  ["a dotted GitHub token", `ghs${"_"}4821937_${jwt({ app: "a" })}`],
  ["a Heroku key", `HRKU${"-"}AA${noise(58)}`],
  ["a private key", madeUp.privateKey],
  ["a line of the project's key", noise(64, "b")],
  ["a weak password from .env", "Summer-2026!"],
  ["a password from a URL in .env", "w1nter-pw"],
  ["a random value under any name", random],
  ["a value from a deep file", deep],
])("%s is hidden whole", async ([, secret]) => {
  expect(await printed(`got ${secret} and ${secret} here`)).toBe(`got ${HIDDEN} and ${HIDDEN} here`);
});

test.for([
  "connected to postgres at api.shop.internal",
  "log in with local-admin-1",
  `commit ${noise(40, "", "hex")}`,
  `"integrity": "sha512-${noise(86)}=="`,
  `"nextPageToken": "${noise(40)}"`,
  "const token = await getToken(); password: string;",
  "API_KEY=your-key-here",
  "napi_create_threadsafe_function_with_context2",
  '["AES_KEY", "PKCS7_ISSUER_AND_SERIAL"]',
  '"a": "Bridge token",\n"form.integration.rssbridge_url": "URL"',
  "\u001b[32mok\u001b[39m",
])("%s stays", async (text) => {
  expect(await printed(text)).toBe(text);
});

const signed = "Pq7&Zr$k/W9+x!Lm2";
test.for([
  ["in a URL", encodeURIComponent(signed)],
  ["in a URL's URL", encodeURIComponent(encodeURIComponent(signed))],
  ["in Go's JSON", signed.replace("&", "\\u0026")],
  ["in PHP's JSON", signed.replace("/", "\\/")],
  ["in HTML", signed.replace("&", "&amp;")],
  ["in a shell's trace", signed.replace(/[&$!]/g, "\\$&")],
  ["in a Compose file", signed.replace("$", "$$$$")],
  ["in Base64", btoa(signed)],
  ["after a name, in Base64", btoa(`me:${signed}`)],
])("a known value is hidden %s", async ([, spelling]) => {
  space.write({ ".env.signs": `MAIL_PASSWORD='${signed}'\n` });
  expect(await printed(`got ${spelling} here`)).toBe(`got ${HIDDEN} here`);
});

const key = noise(24, "part");
const uuid = "7d3f1c52-9a4e-4b86-a1d0-3c5e8f2b6a97";
test.for([
  [".env", `RPC_URL=https://node.host/v2/${key}`, key, HIDDEN],
  [".env", `API_KEYS=${key},${random}`, key, HIDDEN],
  [".env", `VENDOR=${key}`, btoa(key), HIDDEN],
  [".env", `API_KEY=${key}`, `${key.slice(0, 12)}...`, `${HIDDEN}...`],
  [".env", `API_KEY=${key}`, `${key.slice(0, 4)}\u001b[m\u001b[K${key.slice(4)}`, HIDDEN],
  [".env", `DB_PASSWORD='<${key}'`, key, HIDDEN],
  [".env.development", "DB_PASSWORD=Maple-Harbor-22", "Maple-Harbor-22", HIDDEN],
  ["secrets/db_password.txt", "Maple-Harbor-22\n", "Maple-Harbor-22", HIDDEN],
  ["src/application-local.yml", "password: Maple-Harbor-22", "Maple-Harbor-22", HIDDEN],
  [".env", "GOOGLE_APPLICATION_CREDENTIALS=./keys/account.json", "./keys/account.json"],
  [".env", "MAILER_DSN=smtp://localhost:1025", "smtp://localhost:1025"],
  [".env", "SSH_KEY=~/.ssh/id_ed25519", "~/.ssh/id_ed25519"],
  [".env", `AUTHORITY=https://login.host/${uuid}`, uuid],
  [".env", `STORE=https://${key}.store.host`, key],
  [".env", `SHEET=https://docs.host/d/${key}/edit`, key],
  [".env", `API_KEY=${madeUp.anthropic}`, "sk-ant-api03-..."],
  [".env", "JWT_SECRET=development-secret-2", "development..."],
  [".env", `IMAGE=ghcr.io/acme/shop:${key}`, key],
])("with an ignored %s that holds %j, the output %j", async ([file, text, value, expected = value]) => {
  const project = workspace({ ".gitignore": file! });
  project.write({ [file!]: text! });
  const { stdout } = await seen(bash("./app"), { stdout: `got ${value} here` }, project);
  project.remove();
  expect(stdout).toBe(`got ${expected} here`);
});

test.for([
  '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}',
  '<add key="SmtpPassword" value="§" />',
  "dsn = 'host=db password=§ user=app'",
  "b'X-Api-Key: §\\r\\n'",
  'password: Some("§")',
])("a random value is hidden beside its name in %j", async (text) => {
  expect(await printed(text.replace("§", key))).toBe(text.replace("§", HIDDEN));
});

test.for([
  ["between a name and its value", `{ password: \u001b[32m'${key}'\u001b[39m }`, `{ password: '${HIDDEN}' }`],
  ["between a word and a token", `got\u001b[31m${madeUp.github}`, `got${HIDDEN}`],
  ["inside a token", madeUp.github.replace("_", "_\u001b[m\u001b[K"), HIDDEN],
])("a secret is hidden with a colour code %s", async ([, text, expected]) => {
  expect(await printed(text)).toBe(expected);
});

test("a random value is hidden with JSON's escapes in it", async () => {
  expect(await printed(`{"password":"${key}\\u002B"}`)).toBe(`{"password":"${HIDDEN}"}`);
});

test("an allowed file is shown, but only where the call names it", async () => {
  expect(await printed(fixture, "cat fixtures/key.pem")).toBe(fixture);
  expect(await printed(fixture)).toBe(HIDDEN);
});

test("a secret file that is made later counts at once", async () => {
  await printed("anything");
  space.write({ ".env.local": "OTHER_SECRET=Autumn-2026!\n" });
  expect(await printed("Autumn-2026!")).toBe(HIDDEN);
});

const picture = `/${madeUp.aws}/${noise(5000)}`;
test.for<any>([
  [bash("./app"), (text) => ({ stdout: "", stderr: text, interrupted: false })],
  [read("app.js"), (content) => ({ type: "text", file: { filePath: "app.js", content, numLines: 1 } })],
  [tool("Grep", { pattern: "a" }), (content) => ({ mode: "content", content })],
  [
    tool("mcp__a__config"),
    (text) => [
      { type: "text", text },
      { type: "image", data: picture },
    ],
  ],
  [tool("mcp__a__config"), (key) => ({ items: [{ key, id: 1 }] })],
])("the result of %j keeps its shape", async ([call, shape]) => {
  expect(await seen(call, shape(madeUp.aws))).toEqual(shape(HIDDEN));
});

test("a note on a changed file loses all the lines of a secret file, and only secrets of another", async () => {
  const note = (file_path, lines) => seen(tool("ChangeNote", { file_path }), `Note:\n${lines}\n</end>`);
  expect(await note(".env", "1\tA=plain\n2\tB=words")).toBe(`Note:\n${HIDDEN}\n</end>`);
  expect(await note("app.js", `1\ta = ${random}`)).toBe(`Note:\n1\ta = ${HIDDEN}\n</end>`);
});

test("the changes of several hooks all apply", () => {
  const results = ["a", "b"].map((hook) => ({
    hook,
    durationMs: 0,
    outcome: { output: (text) => text + hook },
  }));
  expect(mergeOutcomes(results).output("")).toBe("ab");
});

const grep = (input) => tool("Grep", { output_mode: "content", ...input });
test.for<any>([
  [write("app.js", `key = "${HIDDEN}"`), "deny"],
  [write("guide.md", `${HIDDEN} ${HIDDEN}`), "deny"],
  [edit("app.js", "a", HIDDEN), "deny"],
  [tool("NotebookEdit", { notebook_path: "a.ipynb", new_source: HIDDEN }), "deny"],
  [bash(`cat > /tmp/new <<EOF\nA=${HIDDEN}\nEOF`), "deny"],
  [bash("sed -i 's/KEY=.*/KEY=\\[hidden-by-secret-guard\\]/' app.ini"), "deny"],
  [bash(`git remote set-url origin 'https://${HIDDEN}@git.invalid/a'`), "deny"],
  [bash(`heroku config:set 'KEY=${HIDDEN}'`), "deny"],
  [tool("mcp__cloud__set_variables", { values: { KEY: HIDDEN } }), "deny"],
  [write("guide.md", `They show as ${HIDDEN}.\n`), "pass"],
  [edit("guide.md", `as ${HIDDEN}`, `like ${HIDDEN}`), "pass"],
  [write("app.js", "log('[redacted]')"), "pass"],
  [bash(`grep -rlF '${HIDDEN}' .`), "pass"],
  [grep({ pattern: HIDDEN, path: "guide.md" }), "pass"],

  [bash("grep -A2 ^registry= .npmrc"), "deny"],
  [bash("grep -2 ^registry= .npmrc"), "deny"],
  [bash("grep -rC1 ^registry= ."), "deny"],
  [grep({ pattern: "^registry=", path: ".npmrc", "-A": 2 }), "deny"],
  [bash("grep ^registry= .npmrc"), "pass"],
  [bash("grep -A2 ^absent= .npmrc"), "pass"],
  [grep({ pattern: "^registry=", path: ".npmrc" }), "pass"],

  [read(".mcp.json"), "deny"],
  [bash("cat .claude/settings.local.json"), "deny"],
  [read("web/.mcp.json"), "pass"],
  [read("app/keystore.properties"), "deny"],
  [bash("head app/application-local.yml"), "deny"],
  [read("app/appsettings.json"), "deny"],
  [bash("cat app/config/mail.yml"), "deny"],
  [read("app/local.properties"), "pass"],
  [read("app/appsettings.Local.json"), "pass"],
  [tool("mcp__disk__read_multiple_files", { paths: ["guide.md", "key.pem"] }), "deny"],
  [tool("mcp__ide__get_file_text_by_path", { pathInProject: ".npmrc" }), "deny"],
  [tool("mcp__disk__read_file", { path: "guide.md" }), "pass"],
  [tool("mcp__disk__stat", { path: "key.pem" }), "pass"],
  [tool("mcp__forge__read_file", { repo: "a/b", path: ".npmrc" }), "pass"],
  [tool("mcp__chat__post_message", { channel: "ops", text: `Use ${madeUp.stripe}` }), "ask"],
  [tool("mcp__tracker__createIssue", { description: `Use ${madeUp.stripe}` }), "ask"],
  [tool("mcp__chat__post_message", { channel: "ops", text: "The key is rotated." }), "pass"],
  [tool("mcp__mail__set_variable", { name: "KEY", value: madeUp.stripe }), "pass"],
  [read(".claude/settings.json"), "pass"],
])("%j: %s", async ([call, expected]) => {
  const { decision = "pass", reason = "" } = await decide(space, hook, before(call));
  expect(reason).not.toContain("could not be checked");
  expect(decision).toBe(expected);
});

test.for<any>([
  [bash("npm test"), "anything"],
  [bash("git remote -v"), "anything"],
  [bash("ls && docker exec api env | sort"), "anything"],
  [bash("ssh host cat app.ini"), "anything"],
  [bash("tail server.log"), "anything"],
  [read("/tmp/tasks/a.output"), "anything"],
  [tool("mcp__a__config"), "anything"],
  [bash("cd web && ls -la | head"), "files"],
  [bash("git status; cat guide.md"), "files"],
  [read("app.js"), "files"],
  [write("server.log"), "names"],
  [bash("ls -la; git status --short && mkdir -p a"), "names"],
  [bash("ls $PWD"), "files"],
  [bash("find . -name '*.js' -exec cat {} +"), "files"],
  [bash("git status -sv"), "files"],
  [bash("git add --patch"), "files"],
  [bash("wc --files0-from=app.js"), "files"],
  [bash("cp app.js /dev/stdout"), "files"],
  [bash("ls $(npm bin)"), "anything"],
  [bash("./build/test --verbose"), "anything"],
  [bash("/usr/bin/find src"), "names"],
  [bash("fd -Hx cat"), "files"],
  [bash("fd . --exec-batch=cat"), "files"],
  [bash("fd -tx"), "names"],
  [bash("git add -Ap"), "files"],
  [bash("ls; < app.js"), "files"],
  [tool("PowerShell", { command: "ls HKCU:/Software" }), "files"],
])("%j may show %s", async ([{ tool: tool_name, input }, expected]) => {
  const event = { call: decodeCall({ tool_name, tool_input: input }, space.project), cwd: space.project };
  expect(await mayShow(event.call, { shared: (work: any) => work(event) })).toBe(expected);
});
