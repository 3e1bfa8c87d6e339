/** Needs cargo and go on PATH. Each of the other managers is tested where it is on PATH too. No registry is used. */
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, before, sessionStart } from "../../hooks/lib/testing/payloads.ts";
import setup from "../../hooks/setup.ts";
import { decide } from "../support/decide.ts";
import { workspace } from "../support/workspace.ts";

const NODE = {
  files: {
    "package.json": { name: "app", private: true, dependencies: { local: "file:./local" } },
    "local/package.json": { name: "local", version: "1.0.0", bin: "cli.js" },
    "local/cli.js": "",
    "local/index.js": "",
    "other/package.json": { name: "other", version: "1.0.0" },
  },
  isInProject: true,
  uses: `node -e 'require("local")'`,
  adds: `sed -i 's|"local":|"other": "file:./other", &|' package.json`,
};
/** Builds a package with nothing but Python itself. */
const wheel = (name) =>
  `python3 -c 'import zipfile
with zipfile.ZipFile("${name}-1-py3-none-any.whl", "w") as z:
  z.writestr("${name}.py", "")
  z.writestr("${name}-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: ${name}\\nVersion: 1\\n")
  z.writestr("${name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
  z.writestr("${name}-1.dist-info/RECORD", "")'`;
const wheels = `${wheel("local")} && ${wheel("other")}`;
const python = (tool) => ({
  "pyproject.toml": `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n${tool}\n`,
});
const gem = (name) =>
  `Gem::Specification.new { |s| s.name = "${name}"; s.version = "1"; s.summary = "x"; s.authors = ["x"] }`;
const crate = (name) => ({
  [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "1.0.0"\n`,
  [`${name}/src/lib.rs`]: "",
});

/** `locks` writes the lockfile, `uses` needs the install, and `adds` names one more dependency. */
const MANAGERS: Record<string, any> = {
  pnpm: { ...NODE, needs: "pnpm -v", locks: "pnpm install --lockfile-only" },
  "Yarn 1": { ...NODE, needs: "yarn -v | grep ^1", locks: "yarn install" },
  "later Yarn": {
    ...NODE,
    needs: "yarn -v | grep ^[2-9]",
    locks: "yarn install",
    uses: `yarn ${NODE.uses}`,
  },
  Bun: { ...NODE, needs: "bun -v", locks: "bun install" },
  uv: {
    needs: "uv -V",
    isInProject: true,
    files: python(""),
    locks: `${wheels} && uv add --no-sync ./local-*.whl`,
    uses: ".venv/bin/python -c 'import local'",
    adds: "uv add --no-sync ./other-*.whl",
  },
  Poetry: {
    needs: "poetry -V",
    files: python("[tool.poetry]\npackage-mode = false"),
    locks: `${wheels} && poetry add --lock ./local-*.whl`,
    uses: "poetry run python -c 'import local'",
    adds: "poetry add --lock ./other-*.whl",
  },
  Bundler: {
    needs: "bundle -v",
    files: {
      Gemfile: 'gem "local", path: "local"\n',
      "local/local.gemspec": gem("local"),
      "local/lib/local.rb": "",
      "other/other.gemspec": gem("other"),
    },
    locks: "bundle lock",
    uses: `bundle exec ruby -e 'require "local"'`,
    adds: `echo 'gem "other", path: "other"' >> Gemfile`,
  },
  Cargo: {
    files: {
      "Cargo.toml":
        '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nlocal = { path = "local" }\n',
      "src/lib.rs": "",
      ...crate("local"),
      ...crate("other"),
    },
    locks: "cargo generate-lockfile",
    uses: "cargo tree --frozen | grep local",
    adds: `echo 'other = { path = "other" }' >> Cargo.toml`,
  },
  Go: {
    files: {
      "go.mod": "module app\ngo 1.21\nrequire a.test/local v1.0.0\nreplace a.test/local => ./local\n",
      "local/go.mod": "module a.test/local\n",
    },
    locks: "touch go.sum",
    uses: "go list -m a.test/local",
    adds: "go mod edit -require a.test/other@v1.0.0",
  },
};
const ENV = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  npm_config_offline: "true",
  pnpm_config_update_notifier: "false",
  YARN_ENABLE_TELEMETRY: "0",
  UV_OFFLINE: "1",
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
};

test.for(Object.keys(MANAGERS))(
  "%s installs a fresh clone once, and changes no file",
  async (name, { skip }) => {
    const { needs = "true", files, locks, uses, adds, isInProject } = MANAGERS[name];
    const space = workspace({ ...files, ".gitignore": "node_modules\n.venv\n.yarn\n.pnp.*\n" });
    const shell = (command) =>
      spawnSync("bash", ["-c", command], {
        cwd: space.project,
        env: { ...space.env, ...ENV },
        encoding: "utf8",
      });
    const succeed = (command) => {
      const { status, stdout, stderr } = shell(command);
      expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    };
    async function session() {
      await decide(space, setup, sessionStart(), ENV);
      return (await decide(space, setup, before(bash("make")), ENV)).notice;
    }
    skip(shell(needs).status !== 0);
    // pnpm would make it executable, which git counts as a change.
    shell("chmod +x local/cli.js");
    succeed(locks);
    space.commit();
    space.git("clean", "-fdx");
    space.write({ "node_modules/.cache/a": "" });

    expect(await session()).toContain("Ready");
    succeed(uses);
    expect(space.git("status", "--porcelain")).toBe("");
    expect(await session()).toBeUndefined();
    if (isInProject) {
      space.git("clean", "-fdx");
      expect(await session()).toContain("Ready");
    }

    // Python's managers lock the new dependency. For the others the lockfile is now out of date.
    succeed(`${adds} && for lock in *.lock *-lock.yaml go.sum; do [ ! -e $lock ] || echo >> $lock; done`);
    space.commit();
    expect(await session()).toContain(/uv|Poetry/.test(name) ? "Ready" : "failed");
    expect(space.git("status", "--porcelain")).toBe("");
    if (/uv|Poetry/.test(name)) succeed(uses.replace("local", "other"));
  },
);
