import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { findCredentials } from "../../../../hooks/lib/secrets/credentials.ts";
import { redact } from "../../../../hooks/lib/secrets/redact.ts";
import { SECRET_FILES, secretFileKind } from "../../../../hooks/lib/secrets/secret-files.ts";
import { isSecretVariable } from "../../../../hooks/lib/secrets/variables.ts";
import { jwt, madeUp, noise, pem } from "../../../support/credentials.ts";
import { makeWorkspace } from "../../../support/workspace.ts";

const PLACES = [
  "DB_PASSWORD=§ npm start",
  "export API_KEY='§'",
  'PGPASSWORD="§" psql',
  '{"clientSecret": "§", "port": 1}',
  '{\\"api_key\\":\\"§\\"}',
  "db:\r\n  password: §\r\n",
  "aws_secret_access_key = §",
  'const token: string = "§";',
  'apiKey := "§"',
  'os.environ["OPENAI_KEY"] = "§"',
  "//registry.npmjs.org/:_authToken=§",
  "deploy --password § --force",
  "deploy --api-key=§",
  "mysql -u root -p§ shop",
  "docker login -u me -p § registry",
  "redis-cli -h cache -a § ping",
  "curl -s -u me:§ https://host",
  "curl -H 'Authorization: Bearer §' https://host",
  "curl -H 'X-Api-Key: §' https://host",
  "postgres://app:§@db:5432/shop",
  "redis://:§@cache",
  "https://host/a?access_token=§&page=2",
  "Server=db;Password=§;Database=shop",
  'key = process.env.API_KEY || "§"',
  'os.getenv("SECRET_KEY", "§")',
  "- name: DB_PASSWORD\n  value: §",
  "ENV API_SECRET §",
  "<password>§</password>",
  'var signingKey = []byte("§")',
  "ALTER USER app PASSWORD '§';",
];

describe("redact", () => {
  test.for(PLACES)("hides even a weak secret in %j", (place) => {
    expect(redact(place.replace("§", "hunter2"))).toBe(place.replace("§", "[redacted]"));
  });

  test.for(Object.entries(madeUp).filter(([name]) => name !== "password"))(
    "hides a bare %s",
    ([, secret]) => {
      expect(redact(`before ${secret} after`)).toMatch(/^before (https:\/\/)?\[redacted\] after$/);
      expect(redact(JSON.stringify(`a\n${secret}`))).not.toContain(secret.slice(-12));
    },
  );

  test.for([
    [madeUp.privateKey.slice(0, 120), "[redacted]"],
    [`\u001b[31m${madeUp.github}`, "\u001b[31m[redacted]"],
    [`TOKEN=${madeUp.github}`, "TOKEN=[redacted]"],
    [jwt({ exp: 1 }), "[redacted]"],
    ['password: "two \\"odd\\" words" ok', 'password: "[redacted]" ok'],
    ["mysql://app:p@ss@db/shop", "mysql://app:[redacted]@db/shop"],
    ["SECRET=first.second", "SECRET=[redacted]"],
    ["Cookie: sid=1; theme=dark\nHost: a", "Cookie: [redacted]\nHost: a"],
  ])("handles %#", ([text, expected]) => {
    expect(redact(text)).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });

  test.for([
    "mkdir -p src && cp -pr a b && ssh -p2222 host && docker run -p 80:80 -u 1:1 app",
    "mysql -u root -p shop",
    "max_tokens=100 TOKEN_URL=https://host/token PWD=/home/me author: Ann",
    "function login(password: string, token: string) {}",
    "const token = await getToken(); const secret = process.env.SECRET;",
    "TOKEN=$GITHUB_TOKEN API_KEY=${KEY} password: ${{ secrets.PASSWORD }}",
    "docker login --password-stdin registry",
    "Tests: 3 passed, pass: 3, PASS: TestLogin",
    "http://localhost:3000/@vite/client git@github.com:me/app.git",
    "task-management-dashboard-component npm_config_registry",
    "if (token === expected) return",
    "src/token.ts:12:5 error",
    "console.log('password:', password);",
    'log("token: " + token + " is old")',
    'prompt("Password: ");',
  ])("leaves %j", (text) => {
    expect(redact(text)).toBe(text);
  });

  test.for([
    "a",
    " ",
    "eyJ-",
    "token=",
    'token="',
    "://a:",
    "sk-",
    "curl ",
    "mysql -p",
    "--token ",
    "token=a.",
    "token=a&b=",
    pem("PRIVATE KEY").slice(0, 27),
  ])("gets through 2 MB of %j", (unit) => {
    expect(redact(`${unit.repeat(2e6 / unit.length)}\n${madeUp.github}`)).not.toContain(madeUp.github);
  });
});

describe("findCredentials", () => {
  test.for(PLACES)("tells a real secret from a made-up one in %j", (place) => {
    expect(findCredentials(place.replace("§", noise(32)))).toMatchObject([{ value: noise(32) }]);
    for (const value of ["hunter2", "your-api-key-goes-here", "x".repeat(32), "SuperSecret123!", "$SECRET"]) {
      expect(findCredentials(place.replace("§", () => value))).toEqual([]);
    }
  });

  test("gives each one's kind and line", () => {
    const text = `a\r\nTOKEN=${madeUp.github}\n\n${madeUp.aws} ${jwt({ sub: "7" })}\n${madeUp.privateKey}`;
    expect(findCredentials(text).map(({ kind, line }) => `${line} ${kind}`)).toEqual([
      "2 GitHub token",
      "4 AWS access key",
      "4 JSON Web Token",
      "5 private key",
    ]);
  });

  test("finds nearly every generated secret", () => {
    const values = Array.from({ length: 1000 }, (_, seed) =>
      noise(32, `${seed}`, seed % 2 ? "hex" : "base64"),
    );
    expect(values.filter((value) => findCredentials(`API_KEY=${value}`).length === 0).length).toBeLessThan(
      10,
    );
  });

  test.for([
    ["AKIA", "IOSFODNN7EXAMPLE"].join(""),
    `ghp_${"x".repeat(36)}`,
    "sk-ant-api03-your-key-here-please",
    pem("PUBLIC KEY"),
    pem("CERTIFICATE"),
    pem("PRIVATE KEY", "..."),
    `ssh-ed25519 ${noise(68)} me@host`,
    `STRIPE_KEY=pk_live_${noise(24)}`,
    `NEXT_PUBLIC_API_KEY=${noise(32)}`,
    `"integrity": "sha512-${noise(86)}=="`,
    `commit ${noise(40, "", "hex")}`,
    `token = "${jwt({ name: "John Doe" })}"`,
    jwt({ exp: 1_600_000_000 }),
    jwt({ role: "anon" }),
    "postgres://postgres:postgres@localhost/app",
    "const accessToken = oauth2ClientV2Response;",
    "secret: Ed25519KeyPairJWK",
    'password: "MyS3cur3P@ss!", newPassword: "Tr0ub4dor&3"',
    'token = "^[A-Za-z0-9_-]{20,40}$"',
    'S3_KEY = "uploads/2024/01/IMG_0042.jpg"',
    `password: ${btoa("change-me-in-production")}`,
    "sk-ant-test-key-for-unit-tests-0001",
    `{ apiKey: "AIza${noise(35)}", authDomain: "app.firebaseapp.com" }`,
  ])("passes %#", (text) => {
    expect(findCredentials(text)).toEqual([]);
  });
});

test.for<any>([
  ["DB_PASSWORD", "1234", true],
  ["SMTP_PASS", "x", true],
  ["STRIPE_KEY", "abc", true],
  ["SECRET_KEY_BASE", "abc", true],
  ["API_KEYS", "one,two", true],
  ["DATABASE_URL", "postgres://app:app@localhost/app", true],
  ["ALERTS", madeUp.slackWebhook, true],
  ["RPC_URL", `https://node.host/v2/${noise(32)}`, true],
  ["MYSTERY", noise(32), true],
  ["PASS", "123456", true],
  ["DOOR_PASSCODE", "123456", true],
  ["DB_PSW", "abc", true],
  ["CONNECTION", "Server=db;Uid=app;Pwd=x;", true],
  ["MYSQL", "root:pw@tcp(db:3306)/app", true],
  ["DATABASE_URL", "postgres://app:a/b@localhost/app", true],
  ["PROFILE_URL", "http://localhost:3000/@ann", false],
  ["BYPASS", "2", false],
  ["DATABASE_URL", "postgres://localhost:5432/app", false],
  ["PORT", "3000", false],
  ["API_KEY", "", false],
  ["AUTH_ENABLED", "true", false],
  ["AUTH_PROVIDER", "github", false],
  ["AUTHOR", "Ann", false],
  ["TOKEN_TTL", "15m", false],
  ["NEXTAUTH_URL", "http://localhost:3000", false],
  ["NEXT_PUBLIC_STRIPE_KEY", `pk_live_${noise(24)}`, false],
  ["GIT_SHA", noise(40, "", "hex"), false],
])("variable %# %s", ([name, value, secret]) => {
  expect(isSecretVariable(name, value)).toBe(secret);
});

describe("secretFileKind", () => {
  const space = makeWorkspace(
    {
      "tls/server.pem": madeUp.privateKey,
      "tls/chain.pem": pem("CERTIFICATE"),
      "a/.npmrc": "//host/:_authToken=abc",
      "b/.npmrc": "//host/:_authToken=${NPM_TOKEN}\nsave-exact=true",
      "a/.envrc": "export API_KEY=abc",
      "b/.envrc": "use flake",
      "a/secrets.yaml": "password: hunter2",
      "b/secrets.yaml": "kind: ExternalSecret\nsecretKey: db",
      "c/secrets.yaml": "password: changeme",
      "locales/auth.json": { password: "Password" },
      "venv/.env/pyvenv.cfg": "",
      "a/.anyrc": `token=${noise(32)}\n`,
      "b/.anyrc": "token=$TOKEN\ncolour=always\n",
      ".any/login.json": { apiKey: noise(32) },
      ".secrets.baseline": { hashed_secret: noise(40, "", "hex") },
      "a/.vault_pass": `${noise(14)}\n`,
      "b/.vault_pass": "#!/bin/sh\npass show vault\n",
      "a/wp-config.php": `<?php\ndefine( 'DB_PASSWORD', '${noise(20)}' );\n`,
      "b/wp-config.php": "<?php\ndefine( 'DB_PASSWORD', getenv('DB_PASSWORD') );\n",
      "config/prod.secret.exs": `config :app, secret_key_base: "${noise(64)}"\n`,
      "service-account.json": { private_key: madeUp.privateKey },
    },
    { git: false },
  );
  afterAll(space.remove);

  test.for(
    "a/.anyrc .any/login.json a/.vault_pass a/wp-config.php config/prod.secret.exs .env .ENV .env.local web/.env.production prod.env .dev.vars id_ed25519 ../.ssh/work ../.aws/credentials ../.netrc cert.p12 terraform.tfstate tls/server.pem a/.npmrc a/.envrc a/secrets.yaml service-account.json".split(
      " ",
    ),
  )("%s is secret", (file) => {
    expect(secretFileKind(space.path(file))).toBeDefined();
  });

  test.for(
    "b/.anyrc .secrets.baseline b/.vault_pass b/wp-config.php .env.example .env.local.sample example.env .env.d.ts src/env.ts .environment id_ed25519.pub ../.ssh/config ../.ssh/known_hosts ../.aws/config tls/chain.pem b/.npmrc b/.envrc b/secrets.yaml c/secrets.yaml locales/auth.json venv/.env src/secrets.py".split(
      " ",
    ),
  )("%s is not", (file) => {
    expect(secretFileKind(space.path(file))).toBeUndefined();
  });
});

test.for(SECRET_FILES)("the words that $kind paths need are in all of them: $needs.0", ({ path, needs }) => {
  const paths = fc.stringMatching(new RegExp(path.source.replace(/\(\?![^)]*\)/g, "")));
  const property = fc.property(paths, (each) => needs.some((part) => each.includes(part)));
  expect(fc.check(property, { seed: 1, numRuns: 500 }).counterexample).toBeNull();
});

test.for([`#define API_KEY "${noise(32)}"`, `bot = Bot("7204918356:AA${noise(33)}")`])(
  "finds a key in C or a bare bot token, case %#",
  (text) => {
    expect(findCredentials(text)).toHaveLength(1);
  },
);
