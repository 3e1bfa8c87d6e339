/** The built guards under other systems' path rules. The commands are only ever data. */
import { linkSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { madeUp } from "../support/credentials.ts";
import { makeGuardFixture } from "../support/guard-fixture.ts";
import { before } from "../../hooks/lib/testing/payloads.ts";
import { findProgram } from "../../hooks/lib/system/find-program.ts";
import { runner, send } from "../support/run.ts";
import { rowsOf } from "../support/verdict-table.ts";
import { repository } from "../support/workspace.ts";

const GUARDS = ["shell-guard", "secret-guard", "protect-files"];
const PRELOAD = join(repository, "test/support/preloads/other-system.cjs");

const fixture = makeGuardFixture();
afterAll(fixture.remove);
fixture.write({
  ".env": `GITHUB_TOKEN=${madeUp.github}\n`,
  ".claude/settings.json": {},
  "../../tmp/scratch/a.txt": "scratch\n",
});

/** A row is a verdict and a Bash command, or a verdict, a tool's name and its command or path. */
function payloadOf(row, cwd) {
  const [, tool = "Bash", text] = /^(?:(PowerShell|Read|Write) )?(.*)/s.exec(fixture.fill(row))!;
  const input = /Read|Write/.test(tool) ? { file_path: text, content: "x" } : { command: text };
  return before({ tool, input }, { cwd });
}

function testRows(table, { env, cwd = fixture.project, hooks = GUARDS }: any) {
  const preload = env.PRETEND_PLATFORM ? ["--require", PRELOAD] : [];
  test.for(rowsOf(table))("%s: %s", async ([verdict, row]) => {
    const args = [...preload, runner, "PreToolUse", ...hooks];
    const {
      decision = "pass",
      reason = "",
      notice,
    } = await send(fixture, args, payloadOf(row, cwd), { env });
    expect({ decision, notice }, reason).toEqual({ decision: verdict });
    expect(reason).not.toMatch(/could not be checked|saved for undo/);
  });
}

const ANY_SPELLING = String.raw`
  ask   rm -rf NOTES
  ask   rm LIB/WIP.ts
  ask   cd LIB && git checkout -- .
  deny  rm -rf .GIT
  deny  rm -rf ../PROJECT
  pass  rm -rf DIST Node_Modules SRC/legacy
  pass  cp -r notes kept && rm -rf NOTES
  pass  mv lib/wip.ts lib/WIP.ts
  deny  cat .ENV
  deny  Write Package-Lock.json
  ask   Write .Claude/Settings.json`;

describe("Windows", () => {
  const env = {
    PRETEND_PLATFORM: "win32",
    PRETEND_DRIVE: fixture.root,
    HOME: undefined,
    TMPDIR: undefined,
    USERPROFILE: "C:\\home",
    PATH: 'C:\\absent;.;"C:\\Git"',
    TEMP: "C:\\tmp",
    LOCALAPPDATA: "C:\\home\\AppData\\Local",
    CLAUDE_PROJECT_DIR: "C:/home/project",
  };
  const cwd = "C:\\home\\project";
  mkdirSync(join(fixture.root, "Git"));
  symlinkSync(findProgram("git")!, join(fixture.root, "Git/git.exe"));
  testRows(ANY_SPELLING, { env, cwd });

  test("a repository's own git.exe is never started", async () => {
    const planted = fixture.path("notes/git.exe");
    writeFileSync(planted, '#!/bin/sh\n: > "$0.ran"\n', { mode: 0o755 });
    linkSync(planted, fixture.path("git.exe"));
    onTestFinished(() => [planted, fixture.path("git.exe")].forEach((file) => rmSync(file)));
    const args = ["--require", PRELOAD, runner, "PreToolUse", ...GUARDS];
    expect((await send(fixture, args, payloadOf("rm -rf notes", cwd), { env })).decision).toBe("ask");
    expect(["git.exe.ran", "notes/git.exe.ran"].filter(fixture.exists)).toEqual([]);
  });

  testRows(
    String.raw`
    deny  rm -rf /
    deny  rm -rf /c
    deny  rm -rf c:
    deny  rm -rf 'C:\'
    deny  rm -rf //server/share
    deny  rm -rf ~
    deny  rm -rf ~/*
    deny  rm -rf "$USERPROFILE"
    deny  rm -rf /c/HOME
    deny  rm -rf '\\?\c:\home'
    deny  rm -rf '/c/Program Files (x86)'
    deny  RM.EXE -rf "$PWD"
    deny  dd if=a.img of=/dev/sda
    deny  dd if=a.img of='\\.\PhysicalDrive0'
    ask   rm -rf /cygdrive/c/home/project/notes
    ask   rm -rf 'lib\wip.ts'
    ask   rm -rf "§{PWD%/*}/Documents"
    ask   rm -rf /d/work //server/share/work
    ask   rm -rf shared/
    ask   git -C /c/home/project reset --hard
    ask   cmd //c 'rd /s /q notes'
    pass  rm -rf /c/home/project/dist c:/home/project/src 'C:\home\project\docs'
    pass  rm -rf /tmp/scratch "$TEMP/scratch" "$(mktemp -d)"
    pass  cd /tmp && rm -rf scratch
    pass  npm.cmd test > /dev/null 2> NUL
    pass  cat .env > /dev/null
    deny  cat /c/home/project/.env
    deny  grep -r TOKEN /c/home/project
    deny  cat .env > /dev/stderr
    pass  ssh host rm -rf /tmp/build
    deny  ssh host rm -rf /etc
    pass  docker run -v "$PWD:/app" node rm -rf /app/dist
    ask   docker run -v 'C:\home\project:/app' node rm -rf /app/notes
    deny  PowerShell Remove-Item -Recurse -Force $env:USERPROFILE
    deny  PowerShell Remove-Item -Recurse -Force \home
    deny  PowerShell Remove-Item -Recurse -Force ~\*
    ask   PowerShell Remove-Item -Recurse c:\home\project\NOTES
    ask   PowerShell Get-ChildItem lib | Remove-Item
    pass  PowerShell Remove-Item -Recurse .\dist, $env:TEMP\scratch
    deny  Read c:\home\project\.env::$DATA
    ask   Write /c/home/project/.claude/settings.json
    deny  Write /c/home/project/dist/index.js
    pass  Write c:\home\project\src\new.ts`,
    { env, cwd },
  );

  describe.for(["c:\\HOME\\Project", "/c/home/project"])("in a folder given as %s", (folder) => {
    testRows(
      `pass rm -rf dist src \n ask rm -rf notes \n deny rm -rf . \n ask git reset --hard \n deny cat .env`,
      { env: { ...env, CLAUDE_PROJECT_DIR: folder }, cwd: folder },
    );
  });

  describe("with the sandbox", () => {
    testRows(
      String.raw`
      deny  echo x > /cygdrive/c/home/project/src/util.ts
      deny  git -C /cygdrive/c/home/project stash
      pass  git -C /c/home/project stash
      allow Write C:\home\project\src\util.ts
      pass  Write C:\home\project\.GIT\config
      pass  echo x > /tmp/out.txt 2> /dev/null`,
      { env, cwd, hooks: ["sandbox"] },
    );
  });
});

describe("macOS", () => {
  const env = { PRETEND_PLATFORM: "darwin" };
  testRows(`${ANY_SPELLING}\n ask GIT reset --hard \n deny rm -rf /Volumes`, { env });

  describe("where the temp folder and the project are reached through links", () => {
    const [temp, linked] = [join(fixture.root, "linked-tmp"), join(fixture.root, "linked-home")];
    symlinkSync("tmp", temp);
    symlinkSync("home", linked);
    const project = join(linked, "project");
    const table = `
      pass  rm -rf dist src __PROJECT__/docs "$TMPDIR/scratch" __HOME__/../tmp/scratch
      ask   rm -rf notes
      ask   git checkout -- lib
      pass  git add -A notes && git commit -m Notes && rm -rf notes
      deny  rm -rf __PROJECT__
      deny  rm -rf ~/*
      deny  cat .env
      ask   git add -f .env
      ask   cp .env a.pem.env && git add a.pem.env
      ask   mv __PROJECT__/.claude elsewhere
      deny  Write __PROJECT__/dist/index.js`;
    const links = { ...env, TMPDIR: temp, HOME: linked, CLAUDE_PROJECT_DIR: project };
    describe.for([project, fixture.project])("from folder %#", (cwd) => {
      testRows(table, { env: links, cwd });
      testRows("deny echo x > ~/../home/project/src/util.ts \n pass git stash \n allow Write src/util.ts", {
        env: links,
        cwd,
        hooks: ["sandbox"],
      });
    });
  });
});

describe("Linux on a Windows or macOS disk", () => {
  const env = { PRETEND_PLATFORM: "linux" };
  testRows(`${ANY_SPELLING}\n deny rm -rf /mnt/c/Windows`, { env });
});
