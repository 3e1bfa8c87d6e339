import { execFileSync } from "node:child_process";
import { afterAll, expect, test, vi } from "vitest";
import { analyse, analysisOf } from "../../../../hooks/lib/shell/analyse.ts";
import { localWrites } from "../../../../hooks/lib/shell/analysis.ts";
import { LAZY_TABLES } from "../../../../hooks/lib/shell/registry.ts";
import { names } from "../../../../hooks/lib/shell/words.ts";
import { bash, before } from "../../../../hooks/lib/testing/payloads.ts";
import { decide, inside } from "../../../support/decide.ts";
import { makeWorkspace } from "../../../support/workspace.ts";
import fc from "fast-check";

const space = makeWorkspace({
  "a.txt": "1\n",
  "b c.txt": "2\n",
  ".hidden": "",
  "src/d.ts": "",
  "src/e/f.ts": "",
});
afterAll(space.remove);

const analysed = (command) => inside(space, () => analyse({ shell: "bash", command }, space.project));

test("one call is analysed once", async () => {
  const seen = [];
  const on = { PreToolUse: async (_, context) => void seen.push(await analysisOf(context)) };
  await decide(space, { name: "first", on, uses: [{ name: "second", on }] }, before(bash("ls")));
  expect(seen.map(({ commands }) => commands[0].name)).toEqual(["ls", "ls"]);
  expect(seen[0]).toBe(seen[1]);
});

test("each command is listed with what it is connected to", async () => {
  const { commands, gaps } = await analysed('cd src && A=1 sudo cat d.ts | tee "$(echo out)" > log');
  const [, sudo, cat, echo, tee] = commands;
  expect(commands.map(({ name }) => name)).toEqual(["cd", "sudo", "cat", "echo", "tee"]);
  expect(sudo.assignments).toEqual({ A: "1" });
  expect(cat).toMatchObject({
    cwd: space.path("src"),
    parent: sudo,
    stdout: { to: "pipe", into: [echo, tee] },
  });
  expect(echo.stdout).toEqual({ to: "captured", into: [tee] });
  expect(tee).toMatchObject({ words: ["tee", "out"], stdout: { to: "file", path: space.path("src/log") } });
  expect(gaps).toEqual([]);
});

test.for(['eval "$X"', "$TOOL run", "curl example.com | sh", "false && ls", "f() { ls; }"])(
  "%s leaves a gap",
  async (command) => {
    expect((await analysed(command)).gaps).not.toEqual([]);
  },
);

test("every visible write is listed", async () => {
  const patch = "patch -p1 <<E\n--- a/src/d.ts\n+++ b/src/d.ts\nE";
  const writes = localWrites(
    await analysed(`touch new; echo >> a.txt; sed -i s/a/b/ a.txt; mv a.txt src; ${patch}`),
  );
  expect(writes.map(({ kind, path }) => `${kind} ${path.slice(space.project.length + 1)}`)).toEqual([
    "create new",
    "append a.txt",
    "edit a.txt",
    "move a.txt",
    "create src/a.txt",
    "edit src/d.ts",
  ]);
});

test("a search is not carried out when nothing depends on it", async () => {
  const { commands } = await analysed("find . -name '*.ts' | xargs wc -l");
  expect(commands.at(-1)!.words).toEqual(["wc", "-l", "./\0"]);
});

test("no tool has a handler in two tables", async () => {
  vi.resetModules();
  const { findHandler } = await import("../../../../hooks/lib/shell/registry.ts");
  for (const table of LAZY_TABLES)
    for (const name of names(table.names))
      expect(findHandler(name), name).toMatchObject({ names: table.names });
});

test("each table has a handler for every name that it is registered under, and no other", async () => {
  for (const table of LAZY_TABLES) {
    expect(
      Object.keys((await table.load()).default)
        .flatMap(names)
        .sort(),
    ).toEqual(names(table.names).sort());
  }
});

test("words expand as they do in Bash", async () => {
  const setUp = `v='x  y'; g='*.txt'; e=; p=src/e/f.tar.gz; l=(1 '2 3'); set -- 4 '5 6'`;
  const pieces =
    names(`a .txt src/ * ? [ab] [!a] {a,b} {1..3} {x,} \\* '*' "" '' "a" $v "$v" $g "$g" $e "$e" \${p%.*} \${p%%.*}
    \${p#*/} \${p##*/} \${p/e/E} \${p//./_} \${e:-d} \${v:+s} "\${l[@]}" \${l[1]} "$@" $* $# "$2" $'\\x41' / \\\\`);
  const word = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join(""));
  // Bash expands braces before it reads a name, and zsh's reading of ** is the one that is followed.
  const words = fc
    .sample(word, { seed: 1, numRuns: 1500 })
    .filter((each) => !/\$\w[\w{]|\*["'$e]*(\*|\$g)|^["'$e]*\/|\{x,\}\//.test(each));
  const script = `${setUp}\n${words.map((each) => `printf '<%s>' - ${each}; echo`).join("\n")}`;
  const real = execFileSync("bash", ["-c", script], {
    cwd: space.project,
    env: space.env,
    encoding: "utf8",
  }).split("\n");
  const printed = (await analysed(script)).commands.filter(({ name }) => name === "printf");
  const differing = printed
    .map((command, index) => [words[index], `<${command.words.slice(2).join("><")}>`, real[index]])
    .filter(([, ours, theirs]) => ours !== theirs);
  expect(printed).toHaveLength(words.length);
  expect(differing).toEqual([]);
});

test("no input crashes the analysis", async () => {
  const tokens =
    names(`rm -rf mv cp -r find . -exec -name -delete xargs -I -n {} ; \\; + git checkout stash reset -- sh -c eval cd
    ssh npm run make tar rsync sed awk grep -l read for in do done while if then fi case esac f() f { } ( ) $( ' " \` $ \${ \${x
    [ ] [[ ]] (( )) | && || > < <<E E <<< * ** ? {a,b} ~ x=1 $x a.txt src ! constructor __proto__ - printf %s seq 0 é`);
  const line = fc.array(fc.tuple(fc.constantFrom(...tokens), fc.constantFrom(" ", " ", " ", "", "\n")), {
    maxLength: 12,
    size: "max",
  });
  const property = fc.asyncProperty(line, async (parts) => {
    await analyse({ shell: "bash", command: parts.flat().join("") }, space.project).catch((error) => {
      expect(error.message).toMatch(/^the command (cannot be read|is nested)/);
    });
  });
  await inside(space, () =>
    fc.assert(property, { seed: Number(process.env.HOOKPACK_PROPERTY_SEED ?? 1), numRuns: 10_000 }),
  );
});
