/** Needs direnv and zsh. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { install } from "../support/packed.ts";
import { bash, sessionStart } from "../../hooks/lib/testing/payloads.ts";
import { fire } from "../support/run.ts";
import { envFileOf, shellEnvironment } from "../support/shell-environment.ts";
import { workspace } from "../support/workspace.ts";

const start = (space) =>
  fire(space, "env-loader", sessionStart(), { env: { CLAUDE_ENV_FILE: envFileOf(space) } });

test("an .envrc runs only when the option is on and the person has allowed it", async () => {
  const space = workspace({
    ".envrc": `touch ran\nexport STAGE=$((1 + 1)) API_TOKEN=${madeUp.github}\nPATH_add bin\n`,
  });
  const direnv = (verb) => execFileSync("direnv", [verb], { cwd: space.project, env: space.env });
  direnv("allow");
  await start(space);
  direnv("deny");
  space.write({ ".claude/hookpack.json": { "env-loader": { direnv: true } } });
  expect((await start(space)).notice).toContain("direnv allow");
  expect(space.exists("ran")).toBe(false);

  direnv("allow");
  await install(space, "env-loader");
  const run = await runClaude(space, { steps: [bash('echo "$STAGE [$API_TOKEN$DIRENV_DIFF] ${PATH%%:*}"')] });
  expect(run.toolCalls[0].text).toBe(`2 [] ${space.path("bin")}`);
});

test.for(["sh", "zsh"])("%s takes the same values as bash", async (shell) => {
  const values = { EQUALS: "=ls", TILDE: "~/x", QUOTE: "it's !! \\n *" };
  const lines = Object.entries(values).map((pair) => pair.join("="));
  const space = workspace({ ".env": ["status=1", "UID=5", "path=/x", "argv=1", ...lines].join("\n") });
  await start(space);
  expect(shellEnvironment(space, { shell })).toMatchObject({ ...values, PATH: space.env.PATH });
});
