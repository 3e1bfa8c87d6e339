/** Checks the PowerShell front end against PowerShell itself. Its cases are parsed and bound, never run. */
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { bindArguments } from "../../hooks/lib/shell/languages/powershell/binding.ts";
import { cmdletNamed } from "../../hooks/lib/shell/languages/powershell/cmdlets.ts";
import { parsePowerShell } from "../../hooks/lib/shell/languages/powershell/statements.ts";
import { POWERSHELL_CASES } from "../hooks/lib/shell/powershell-cases.ts";
import { wiringsIn } from "../support/installing.ts";
import { install } from "../support/packed.ts";
import { runProgram, withCommonFields } from "../support/run.ts";
import { rowsOf } from "../support/verdict-table.ts";
import { workspace } from "../support/workspace.ts";

const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

function askPowerShell(script, data) {
  const space = workspace(
    { "ask.ps1": `$data = Get-Content -Raw data.json | ConvertFrom-Json\n${script}`, "data.json": data },
    { git: false },
  );
  const env = { ...space.env, ...OFFLINE };
  const output = execFileSync("pwsh", ["-NoProfile", "-File", "ask.ps1"], {
    cwd: space.project,
    env,
    encoding: "utf8",
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const LIST_COMMANDS = `foreach ($source in $data) {
  $errors = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($source, [ref]$null, [ref]$errors)
  $commands = $tree.FindAll({ $args[0].GetType().Name -eq 'CommandAst' }, $true) | ForEach-Object {
    ($_.CommandElements | ForEach-Object {
      if ($_.GetType().Name -eq 'CommandParameterAst') { "-$($_.ParameterName)" }
      elseif ($_.GetType().Name -eq 'StringConstantExpressionAst') { $_.Value }
      elseif ($_.GetType().Name -eq 'ConstantExpressionAst') { $_.Extent.Text }
      else { '?' }
    }) -join ' | '
  }
  ConvertTo-Json -Compress @{ broken = $errors.Count -gt 0; commands = @($commands) }
}`;

function commandsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  const shown = (word) =>
    word.type === "parameter" ? `-${word.name}` : word.type === "text" ? word.text : "?";
  const own = node.type === "command" ? [[node.name, ...node.args].map(shown).join(" | ")] : [];
  return [...own, ...Object.values(node).flatMap(commandsIn)];
}

const SYNTAX = [
  "ri a `\n -Recurse `\r\n -Force",
  'echo a"b c"d \'e\'f "g""h" "`$i" a#b a>b a`;b',
  "git log --format='%h %s' -n5 -- a=b HEAD~1 HEAD^",
  "echo $a.b $a[0] $a\\b ${a b} a$b a,b (ls) {ls} @(ls)",
  "ls\n| ri",
  "ls &\nri a",
  "$a, $b = ls; [int[]]$c = 1..3; $d.e = ri a; $f ??= ls",
  "$a = if (ls) { ri a }\nelseif (gci) { ri b } else { ri c }",
  "$a = $b ? (ri a) : (ri b); -not (ls); ,(ls); ++$a; [int](ls)",
  ":outer while ($true) { break outer }; ri a",
  "switch -Regex (ls) { '^a' { ri a }; { $_ } { ri b } }",
  "class A { [void] B() { ri a } }; enum C { D }; ri b",
  "using namespace System.IO\nri a",
  "function f { [CmdletBinding(SupportsShouldProcess)] param([Parameter(Mandatory)][string]$A = (ls), [switch]$B) process { ri $A } }",
  "trap { ri a }; (ls).Where{ ri b }.ForEach({ ri c }); [A]::new((ls), 1)",
  '@"\n$(ri a) "b"\n"@ | 7z a b.zip; ./a.ps1; ..\\b.ps1; . c.ps1',
  "ri 'a",
  "ri (a",
  "ls }",
  "ls |",
];

test("the parser finds the commands and arguments that PowerShell's does", () => {
  const sources = [
    ...SYNTAX,
    ...Object.values(POWERSHELL_CASES)
      .flatMap(rowsOf)
      .map(([, command]) => command),
  ];
  askPowerShell(LIST_COMMANDS, sources).forEach(({ broken, commands }, index) => {
    const source = sources[index];
    if (broken) expect.soft(() => parsePowerShell(source), source).toThrow();
    else expect.soft(commandsIn(parsePowerShell(source)).sort(), source).toEqual(commands.sort());
  });
});

test("aliases lead to the cmdlets that they do in PowerShell", () => {
  const aliases = askPowerShell("Get-Alias | % { ConvertTo-Json -Compress @($_.Name, $_.Definition) }", []);
  const known = aliases.filter(([, cmdlet]) => cmdletNamed(cmdlet.toLowerCase()));
  expect(known.length).toBeGreaterThan(20);
  for (const [alias, cmdlet] of known)
    expect.soft(cmdletNamed(alias), alias).toBe(cmdletNamed(cmdlet.toLowerCase()));
});

test("each prefix that PowerShell accepts for a parameter of Remove-Item binds the same one", () => {
  const parameters = ["path", "literalpath", "filter", "include", "exclude", "recurse", "force", "whatif"];
  const prefixes = parameters.flatMap((name) => Array.from(name, (_, end) => name.slice(0, end + 1)));
  const script = `foreach ($prefix in $data) {
    $name = try { (Get-Command Remove-Item).ResolveParameter($prefix).Name } catch { '' }
    ConvertTo-Json "$name".ToLower()
  }`;
  const answers = askPowerShell(script, prefixes);
  expect(answers).toContain("recurse");
  answers.forEach((name, index) => {
    const { values } = bindArguments([{ name: prefixes[index] }], cmdletNamed("remove-item"));
    if (name) expect.soft([...values.keys()], prefixes[index]).toEqual([name]);
  });
});

test("with --compat, an entry also runs as Copilot CLI starts it on Windows", async () => {
  const space = workspace({
    ".claude/hookpack.json": { rules: { list: [{ command: "ls ü", deny: "It's no." }] } },
  });
  await install(space, "rules", "--compat");
  const { entry } = wiringsIn(space).find(({ event }) => event === "PreToolUse");
  const answer = (command) =>
    runProgram("pwsh", ["-NoProfile", "-Command", entry.powershell], {
      cwd: space.home,
      env: { ...space.env, ...OFFLINE, CLAUDE_PROJECT_DIR: space.project },
      input: JSON.stringify(
        withCommonFields(space, {
          hook_event_name: "PreToolUse",
          tool_name: "Bash",
          tool_input: { command },
        }),
      ),
    });
  expect(await answer("ls")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await answer("ls ü")).toMatchObject({ code: 0, stdout: expect.stringContaining("It's no.") });
  rmSync(space.path(".claude/hookpack"), { recursive: true });
  expect(await answer("ls")).toMatchObject({ code: 2, stderr: expect.stringContaining("[rules] Stopped") });
});
