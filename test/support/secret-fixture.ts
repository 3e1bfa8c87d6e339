/** A project with secrets in the usual places, and harmless files of like names beside them. */
import { symlinkSync } from "node:fs";
import { madeUp, noise, pem } from "./credentials.ts";
import { makeWorkspace } from "./workspace.ts";

/** The caller removes it. */
export function makeSecretFixture() {
  const space = makeWorkspace({
    ".gitignore": ".env\n.env.local\n*.pem\nnode_modules/\ndist/\nscratch/\n",
    ".env.example": "API_KEY=your-key-here\nPORT=3000\n",
    ".env.test": "JWT_SECRET=test\n",
    ".npmrc": "save-exact=true\n",
    "package.json": { name: "app", scripts: { start: "node src/app.js", test: "vitest run" } },
    "README.md": "# App\n\nCopy .env.example to .env.\n",
    "src/app.js": "// TODO: routes\nconst apiKey = process.env.API_KEY;\n",
    "src/legacy.js": `export const token = "${madeUp.stripe}";\nexport const retries = 1;\n`,
    "compose.yaml": "services:\n  app:\n    env_file: .env\n",
    "referring.yml": "services:\n  app:\n    environment:\n      KEY: ${API_KEY}\n",
    "plain.yml": "services:\n  app:\n    ports:\n      - ${PORT}:80\n",
    "fresh/.env.example": "API_KEY=\n",
  });
  space.write({
    ".env": `# Local settings\nAPI_KEY=${madeUp.github}\nDB_PASSWORD="${madeUp.password}"\nPORT=3000\n`,
    "web/.env.local": `SESSION_SECRET=${noise(32)}\nSIGNING_KEY="${madeUp.privateKey}"\n`,
    "certs/key.pem": madeUp.privateKey,
    "certs/cert.pem": pem("CERTIFICATE"),
    "node_modules/pkg/test.pem": madeUp.privateKey,
    "../.ssh/id_ed25519": pem("OPENSSH PRIVATE KEY"),
    "../.ssh/id_ed25519.pub": `ssh-ed25519 ${noise(68)}\n`,
    "../.ssh/config": "Host *\n",
    "../.aws/credentials": `[default]\naws_secret_access_key = ${noise(40)}\n`,
    "../.npmrc": `//registry.npmjs.org/:_authToken=${noise(36)}\n`,
  });
  symlinkSync(".env", space.path("settings.txt"));
  return space;
}

/** One case a line, as written. */
export const lines = ({ raw }) =>
  raw[0]
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("＄", "$"))
    .filter(Boolean);
