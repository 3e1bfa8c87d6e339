import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { versionStore } from "../../../hooks/lib/changes/versions.ts";
import hook from "../../../hooks/secret-guard.ts";
import shellGuard from "../../../hooks/shell-guard.ts";
import { madeUp, noise } from "../../support/credentials.ts";
import { decide, inside } from "../../support/decide.ts";
import { bash, before, read } from "../../../hooks/lib/testing/payloads.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";

const verdict = async (space, call) => (await decide(space, hook, before(call))).decision ?? "pass";

function copyHolding(space, text) {
  const files = readdirSync(space.state, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  return files
    .map((each) => join(each.parentPath, each.name))
    .find((path) => readFileSync(path, "utf8").includes(text))!;
}

test("an undo copy is as secret as its original, also once that is gone", async () => {
  const files = {
    ".env": "API_KEY=weak\n",
    "vault/plan.txt": "LISTED\n",
    "keys/.env": "ALLOWED=1\n",
    "a.js": "PLAIN\n",
  };
  const space = workspace({
    ".claude/hookpack.json": { "secret-guard": { files: ["vault/"], allow: ["keys/"] } },
  });
  space.write(files);
  await decide(space, shellGuard, before(bash(`rm ${Object.keys(files).join(" ")} # ${noise(32)}`)));
  expect(copyHolding(space, noise(32))).toBeUndefined();
  space.git("clean", "-fd");
  const copy = copyHolding(space, "API_KEY");
  for (const call of [
    bash(`grep -rh API_KEY ${space.state}`),
    bash("rg LISTED ~/.local/state"),
    bash(`cat ${join(copy, "../*")}`),
    bash(`find ${space.state} -type f -exec cat {} +`),
    read(copy),
    { tool: "Grep", input: { pattern: "API_KEY", path: space.state, output_mode: "content" } },
  ])
    expect(await verdict(space, call), JSON.stringify(call)).toBe("deny");
  for (const call of [
    bash(`grep -rhE 'PLAIN|ALLOWED' ${space.state}`),
    bash(`grep -rl API_KEY ${space.state}`),
    bash(`cut -d= -f1 ${copy}`),
    read(copyHolding(space, "PLAIN")),
  ])
    expect(await verdict(space, call), JSON.stringify(call)).toBe("pass");
});

test("a baseline has no name, and is judged by its text", async () => {
  const space = workspace();
  await inside(space, () => {
    const versions = versionStore(space.project);
    versions.ofText(space.path("a.json"), JSON.stringify({ web: { client_secret: "weak-one" } }));
    versions.ofText(space.path("b.ts"), "const plain = { token: fromHeader };");
  });
  expect(await verdict(space, bash(`grep -r client_secret ${space.state}`))).toBe("deny");
  expect(await verdict(space, bash(`grep -r plain ${space.state}`))).toBe("pass");
  space.write({ ".claude/hookpack.json": { "secret-guard": { files: ["b.ts"] } } });
  expect(await verdict(space, bash(`grep -r plain ${space.state}`))).toBe("deny");
});

test("what the sandbox discarded, and a copy with no manifest, are covered too", async () => {
  const space = workspace();
  writeFiles(space.state, {
    "projects/p/sandbox-discarded/a/manifest.json": { format: 1, names: ["a.js", ".env"] },
    "projects/p/sandbox-discarded/a/1.base": "FIRST=weak\n",
    "projects/p/undo/b/0": `SECOND=${madeUp.github}\n`,
  });
  for (const name of ["FIRST", "SECOND"])
    expect(await verdict(space, bash(`grep -r ${name} ${space.state}`))).toBe("deny");
});

const NAME_LISTERS = [
  "cut -d= -f1 .env",
  "awk -F= '{print $1}' .env",
  "sed 's/=.*/=***/' .env",
  "grep -o '^[^=]*' .env",
  `python3 -c "print([line.split('=')[0] for line in open('.env')])"`,
  `while IFS='=' read -r name value; do echo "$name"; done < .env`,
];

test.for([
  `# ${noise(32)}`,
  `# the old one was ${noise(32, "", "hex")}`,
  `# old: ${madeUp.github}`,
  `#${noise(40)}==`,
  `${noise(43)}=`,
  "# old password: hunter2",
])("listing names would show a key that stands outside a value, case %#", async (line) => {
  const space = workspace({ ".env": `PORT=3000\r\n${line}\r\n` }, { git: false });
  for (const command of NAME_LISTERS) expect(await verdict(space, bash(command)), command).toBe("deny");
});

test("names can be listed beside plain comments and keys that are commented out", async () => {
  const text = `# From the dashboard, see docs/setup.md\n# OLD_KEY=${noise(32)}\nS3_K8S_OAUTH2_URL=x # ${noise(32)}\n`;
  const space = workspace({ ".env": text }, { git: false });
  for (const command of NAME_LISTERS) expect(await verdict(space, bash(command)), command).toBe("pass");
  expect(await verdict(space, bash("sed 's/=[^ ]*//' .env"))).toBe("deny");
  space.write({ ".env": `${text}# ${noise(32)}\n` });
  for (const command of ["cut -s -d= -f1 .env", "grep -v '^#' .env | cut -d= -f1"])
    expect(await verdict(space, bash(command)), command).toBe("pass");
});

test("a state folder above the project changes nothing for the project's own files", async () => {
  const space = workspace({ ".env": "A=weak", "legacy.js": `const token = "${madeUp.github}";` });
  const judge = (path) => decide(space, hook, before(read(path)), { HOOKPACK_STATE_DIR: space.home });
  expect([(await judge(".env")).decision, (await judge("legacy.js")).decision]).toEqual(["deny", undefined]);
});
