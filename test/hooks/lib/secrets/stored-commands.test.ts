import { expect, test } from "vitest";
import activityLog from "../../../../hooks/activity-log.ts";
import { redactStrictly } from "../../../../hooks/lib/secrets/redact.ts";
import { logged } from "../../../support/activity.ts";
import { noise } from "../../../support/credentials.ts";
import { decide } from "../../../support/decide.ts";
import { bash, batch } from "../../../../hooks/lib/testing/payloads.ts";
import { jsonLines, said, wikiProject } from "../../../support/wiki.ts";

const COMMANDS = [
  "npm config set //r/:_authToken §",
  "gh secret set N --body §",
  "echo § | docker login --password-stdin",
  "curl -b session=§ localhost",
  "openssl enc -pass pass:§",
  "git config github.token §",
  "unknown-tool --with '§'",
  "curl https://host/v2/§/status",
];
const hex = (length) => noise(length, "", "hex");
const UUID = [8, 4, 4, 4, 12].map((length, seed) => noise(length, `${seed}`, "hex")).join("-");
const SECRETS = [noise(20), noise(36), hex(32), hex(40), hex(64), UUID, `${noise(21)}/${noise(21, "b")}=`];

test.for(SECRETS)("a random argument reaches neither the log nor the wiki, case %#", async (secret) => {
  const space = wikiProject();
  const commands = COMMANDS.map((command) => command.replace("§", secret));
  await decide(
    space,
    activityLog,
    batch(...commands.map((command, id) => ({ ...bash(command), id: `${id}` }))),
  );
  const log = await logged(space);
  expect(log).toHaveLength(commands.length);
  const calls = commands.map((command) => ({ type: "tool_use", name: "Bash", input: { command } }));
  space.write({ "t.jsonl": jsonLines(said("user", `Run ${commands[1]}`), said("assistant", calls)) });
  const { file } = await space.json(["distill", "t.jsonl"]);
  for (const stored of [JSON.stringify(log), file + space.get(file)]) {
    expect(stored).toContain("gh secret set N --body [redacted]");
    for (const part of [secret.slice(0, 8), secret.slice(-8)]) expect(stored).not.toContain(part);
  }
});

test.for([
  ...COMMANDS.slice(1, 5),
  "openssl pkcs12 -export -passout 'pass:§'",
  "gh secret set N -R me/app -b'§'",
  "az keyvault secret set --name db --value §",
  "kubectl create secret generic db --from-literal=url=§",
  "printf '%s' '§' | gh secret set N",
  'echo -n "§"|helm registry login r -u me --password-stdin',
  "echo § | sudo -S true",
  "curl --cookie 'a=1; sid=§' localhost",
])("a password that a person chose is hidden by its place: %s", (command) => {
  expect(redactStrictly(command.replace("§", "hunter2"))).not.toContain("hunter2");
});

test("the output of a command that the person ran stays out of the wiki", async () => {
  const space = wikiProject();
  const ran =
    "<user_shell_command>\n<command>\ncat notes\n</command>\n<result>\nOUTPUT\n</result>\n</user_shell_command>";
  const message = (text) => ({
    type: "response_item",
    payload: { type: "message", role: "user", content: [{ type: "input_text", text }] },
  });
  space.write({ "t.jsonl": jsonLines(message(ran), message(`Why?\n${ran}`)) });
  const text = space.get((await space.json(["distill", "t.jsonl"])).file);
  expect(text).toContain("Why?");
  expect(text).not.toContain("OUTPUT");
});

test.for([
  `git show ${hex(40)} && git diff ${hex(40)}..${hex(12)} -- src/auth/token.ts`,
  `git commit -m "Mend the login" && git revert ${hex(40)}^`,
  `docker pull app@sha256:${hex(64)} && docker logs ${hex(12)}`,
  `open https://github.com/me/app/blob/${hex(40)}/README.md`,
  `uses: actions/checkout@${hex(40)}`,
  `cat /tmp/${noise(20)}/out dist/index-${noise(16)}.js ~/.cache/${hex(64)} build/${UUID}/log`,
  'echo "$TOKEN" | docker login --password-stdin && curl -b jar.txt localhost',
  "gh pr create --title 'Rotate the secret now' --body Done",
  `tool get --id ${UUID}`,
  "npx vitest -t useOAuth2PKCEFlowWithS256 --target x86_64-unknown-linux-gnu",
  "aws ec2 run-instances --key-name deploy-2024-eu-west-1 --instance-type m7i-flex.2xlarge",
  "psql -f 20240115093000_add_i18n_to_users NEXT_PUBLIC_S3_K8S_URL 2024-01-15T09:30:00Z",
])("hashes, paths and names stay, case %#", (text) => {
  expect(redactStrictly(text)).toBe(text);
});

test("forty hex digits that nothing explains keep enough to find a commit", () => {
  expect(redactStrictly(`Fixed in ${hex(40)}.`)).toBe(`Fixed in ${hex(40).slice(0, 7)}[redacted].`);
});

test("nearly every generated value is hidden", () => {
  const values = Array.from({ length: 1000 }, (_, seed) => noise(32, `${seed}`, seed % 2 ? "hex" : "base64"));
  expect(values.filter((value) => redactStrictly(`run ${value}`).includes(value)).length).toBeLessThan(5);
});

test.for(["a", "a1", "a1B/", "abcdef1234- ", "x://a1b2c3d4e5"])("gets through 1 MB of %j", (unit) => {
  expect(redactStrictly(`${unit.repeat(1e6 / unit.length)}\n${noise(32)}`)).not.toContain(noise(32));
});
