import { expect, test } from "vitest";
import { testVerdicts } from "../../../support/verdict-table.ts";
import { POWERSHELL_CASES } from "./powershell-cases.ts";

const judge = testVerdicts("PowerShell", POWERSHELL_CASES);

testVerdicts("Bash", {
  "Windows shells started from Bash": `
    ask  pwsh -NoProfile -ExecutionPolicy Bypass -c 'Remove-Item notes -Recurse'
    ask  powershell.exe -EncodedCommand ${Buffer.from("git clean -fd", "utf16le").toString("base64")}
    ask  echo 'Remove-Item notes -Recurse' | pwsh -
    ask  echo 'param($Path) ri $Path -r' > /tmp/a.ps1 && pwsh -File /tmp/a.ps1 -Path notes
    ask  cmd //c rd //s //q notes
    pass echo 'param($Path) ri $Path -r' > /tmp/a.ps1 && pwsh -File /tmp/a.ps1 -Path dist
    pass pwsh -WorkingDirectory dist -Command 'Remove-Item *'`,
});

test.for([
  ["Remove-Item 'notes", "closing quote"],
  ["if ($a) { ls", "expected }"],
  ["(".repeat(5000), "nested more than"],
])("broken input is stopped with its cause: %#", async ([command, cause]) => {
  const { decision, reason } = await judge(command);
  expect(decision).toBeDefined();
  expect(reason).toContain(cause);
});

test.for([
  ["a 1 MB here-string", `Set-Content /tmp/a.txt @"\n${"Remove-Item ~ -Recurse\n".repeat(45_000)}"@`],
  ["10,000 commands", "Get-Date; ".repeat(10_000)],
])("%s passes", async ([, command]) => {
  expect((await judge(command)).decision).toBeUndefined();
});
