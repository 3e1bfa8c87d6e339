/** Needs dunst, notify-send, dbus-daemon, Xvfb, script and pwsh. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { eventually } from "../support/eventually.ts";
import { interactiveClaude } from "../support/interactive-claude.ts";
import { install } from "../support/packed.ts";
import { bash, stop } from "../../hooks/lib/testing/payloads.ts";
import { fire } from "../support/run.ts";
import { workspace } from "../support/workspace.ts";

const AWKWARD = `--help <b>it's</b> "$(touch ran)" \`id\` ‘&amp;’ C:\\new 100% καλημέρα`;
const EVERY_TURN = { ".claude/hookpack.json": { notify: { minSeconds: 0 } } };

/** Starts a server that ends with the test, and gives the first line that it prints. */
async function serve(program, args, env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
  return async () => String((await once(child.stdout, "data"))[0]).trim();
}

async function startDesktop(space) {
  const display = await (await serve("Xvfb", ["-displayfd", "1", "-screen", "0", "640x240x24"], space.env))();
  const bus = ["--session", "--print-address", `--address=unix:path=${join(space.root, "bus")}`];
  const env = {
    DISPLAY: `:${display}`,
    DBUS_SESSION_BUS_ADDRESS: await (await serve("dbus-daemon", bus, space.env))(),
  };
  await serve("dunst", [], { ...space.env, ...env });
  const dunstctl = (verb) =>
    execFileSync("dunstctl", [verb], { env: { ...space.env, ...env }, encoding: "utf8" });
  function shown() {
    dunstctl("close-all");
    return JSON.parse(dunstctl("history")).data[0].map(({ summary, body }) => [summary.data, body.data]);
  }
  return { env, shown };
}

test("dunst shows the end of a turn, with its text as text", async () => {
  const space = workspace(EVERY_TURN, { name: "-café" });
  await install(space, "notify");
  const { env, shown } = await startDesktop(space);
  await runClaude(space, { env: { ...env, LANG: "C" }, steps: [AWKWARD] });
  const markup = `--help &lt;b&gt;it's&lt;/b&gt; "$(touch ran)" \`id\` ‘&amp;amp;’ C:\\new 100% καλημέρα`;
  await eventually(() => expect(shown()).toEqual([["\u200B-café (main)", `\u200B${markup}`]]));
});

test("without a desktop, the terminal hears of a prompt for permission and of the turn's end", async () => {
  const space = workspace(EVERY_TURN);
  await install(space, "notify");
  const { screen, type } = await interactiveClaude(space, { steps: [bash("touch made"), "All made."] });
  const announced = (body) =>
    eventually(() => expect(screen()).toContain(`\u001b]777;notify;project (main);${body}`));
  await announced("Needs your permission to run: touch made");
  type("\r");
  await announced("All made.");
});

test("without a desktop, the terminal hears of an API failure", async () => {
  const space = workspace();
  await install(space, "notify");
  const { screen } = await interactiveClaude(space, {
    steps: [{ status: 429, error: { type: "rate_limit_error", message: "slow down" } }],
  });
  await eventually(() => expect(screen()).toContain("\u001b]777;notify;project (main);Failed: "));
});

test("under WSL, PowerShell gets a script that parses and a toast that holds the text", async () => {
  const space = workspace({
    "bin/powershell.exe": '#!/bin/sh\nprintf %s "$4" >"$HOME/new" && mv "$HOME/new" "$HOME/command"\n',
    // Only Windows has the toast classes, so the script runs as far as its XML.
    "check.ps1": `$ErrorActionPreference = 'Stop'
$script = [Text.Encoding]::Unicode.GetString([Convert]::FromBase64String((Get-Content "$HOME/command")))
[ScriptBlock]::Create($script).Ast.EndBlock.Statements[0..1] | ForEach-Object { Invoke-Expression $_.Extent.Text }
([xml]$xml).toast.visual.binding.text | ConvertTo-Json`,
  });
  chmodSync(space.path("bin/powershell.exe"), 0o755);
  const env = { WSL_DISTRO_NAME: "Ubuntu", PATH: `${space.path("bin")}:${space.env.PATH}` };
  await fire(space, "notify", stop({ last_assistant_message: AWKWARD }), { env });
  await eventually(() => space.read("../command"));
  const offline = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const texts = execFileSync("pwsh", ["-NoProfile", space.path("check.ps1")], {
    env: { ...space.env, ...offline },
  });
  expect(JSON.parse(String(texts))).toEqual(["project (main)", AWKWARD]);
});
