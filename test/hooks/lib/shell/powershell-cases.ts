/** Verdicts in the guard fixture. test/system also has PowerShell's own parser read each command. */
export const POWERSHELL_CASES = {
  deletes: String.raw`
    deny Remove-Item -Recurse -Force ~
    deny Remove-Item $HOME -Recurse
    deny ri .git -r -fo
    deny Remove-Item -Recurse -Force $PWD
    ask  REMOVE-ITEM -Rec -LiteralPath .\notes
    ask  Remove-Item -Path:dist, notes -Recurse:$true
    ask  Remove-Item –Recurse “notes”
    ask  del lib\wip.ts
    ask  rm -rf notes
    ask  Remove-Item $env:USERPROFILE\Documents -Recurse
    ask  Remove-Item -Recurse C:\Users\me\Documents
    ask  Remove-Item -Recurse N*
    ask  Remove-Item . -Recurse -Include *.md
    ask  Remove-Item -Recurse notes -WhatIf:$false
    ask  Remove-Item -Recurse $unset
    ask  [System.IO.Directory]::Delete("notes", $true)
    ask  (Get-Item .env -Force).Delete()
    ask  Remove-Item HKCU:\Software\App -Recurse
    pass Remove-Item -Recurse -Force node_modules, dist -ErrorAction SilentlyContinue
    pass Remove-Item -ea 0 .\src\legacy -Recurse
    pass Remove-Item -Recurse notes -WhatIf
    pass Remove-Item * -Include *.log
    pass Remove-Item . -Recurse -Include *.pyc
    pass Remove-Item lib\* -Exclude wip.ts
    pass Remove-Item Env:\DEBUG
    pass Remove-Item (Join-Path ([IO.Path]::GetTempPath()) build) -Recurse`,
  pipelines: String.raw`
    pass gci -Directory | ? { $_.Name -in 'dist', 'coverage' } | ri -Recurse
    ask  Set-Alias zap Remove-Item; 'notes' | zap -Recurse
    ask  Get-ChildItem notes | Remove-Item
    ask  gci -r -Filter *.ts | % { Remove-Item $_.FullName }
    ask  Get-ChildItem lib | Where-Object { $_.Length -gt 0 } | Remove-Item
    ask  'dist', 'notes' |⏎ Remove-Item -Recurse
    ask  git ls-files --others | Remove-Item
    ask  Get-ChildItem notes | ForEach-Object Delete
    pass Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse -Force
    pass Get-ChildItem . -Recurse -Include *.log, *.map | Remove-Item
    pass ls lib | ? { $_.Name -ne 'wip.ts' -and $_.Extension -eq '.ts' } | rm
    pass Get-ChildItem -File | Where-Object Name -like '*.log' | Remove-Item
    pass Get-ChildItem -Recurse | Sort-Object Length | Select-Object -First 5 | Format-Table`,
  "variables and control": String.raw`
    ask  $d = 'notes'; Remove-Item "$d\todo.txt"
    ask  $p = @{ Path = 'notes'; Recurse = $true }; Remove-Item @p
    ask  foreach ($d in @('dist', 'data')) { if (Test-Path $d) { Remove-Item $d -Recurse } }
    ask  function Clear-It([string]$Path) { Remove-Item $Path -Recurse }; Clear-It -Path notes
    ask  try { npm test } catch [Exception] { exit 1 } finally { Remove-Item .env -Force }
    ask  $d = 'notes'; if ($env:CI) { $d = 'dist' }; Remove-Item $d -Recurse
    ask  switch ($a) { 'x' { 1 } default { Remove-Item .env -Force } }
    ask  Write-Host "gone: $(Remove-Item notes -Recurse)"
    ask  & { Remove-Item notes -Recurse }
    ask  Invoke-Expression 'Remove-Item notes -Recurse'
    ask  Set-Location lib; Remove-Item *
    ask  Set-Location absent; Remove-Item * -Recurse
    ask  Push-Location dist; Pop-Location; Remove-Item * -Recurse
    ask  Set-Content /tmp/a.ps1 'Remove-Item notes -Recurse'; & /tmp/a.ps1
    pass $out = Join-Path $PWD 'dist'; Remove-Item $out -Recurse
    pass $dirs = @(); $dirs += 'dist'; $dirs += 'coverage'; Remove-Item $dirs -Recurse
    pass $root = git rev-parse --show-toplevel; Remove-Item "$root/dist" -Recurse
    pass Set-Location dist; Remove-Item * -Recurse
    pass Set-Location absent && Remove-Item * -Recurse
    pass $ErrorActionPreference = 'Stop'; cd absent; Remove-Item * -Recurse
    pass function Clear-It { Remove-Item notes -Recurse }
    pass for ($i = 0; $i -lt 3; $i++) { Write-Host ("{0}" -f $i) }
    pass do { Start-Sleep 1 } until (Test-Path dist)
    pass [pscustomobject]@{ A = 1; 'B' = (Get-Date).ToString('s') } | ConvertTo-Json`,
  writes: String.raw`
    ask  Set-Content .env 'A=1'
    ask  'x' | Out-File -FilePath lib/wip.ts -Encoding utf8
    ask  'x' > notes\todo.txt
    ask  Clear-Content notes\*.txt
    ask  Copy-Item .env.example -Destination .env
    ask  Move-Item README.md .env -Force
    ask  New-Item .env -Force
    ask  [IO.File]::WriteAllText('.env', '')
    pass Move-Item README.md .env
    pass Add-Content .env 'A=1'; 'B=2' >> .env; 'C=3' | Out-File .env -Append
    pass (Get-Content lib/wip.ts) -replace 'a', 'b' | Set-Content lib/wip.ts
    pass New-Item -ItemType Directory -Force notes | Out-Null
    pass npm test 2>&1 > $null`,
  programs: String.raw`
    ask  git reset --hard
    ask  git status && git.exe clean -fd
    ask  & 'C:\Program Files\Git\bin\git.exe' push --force
    ask  git checkout -- .\lib\wip.ts
    ask  git stash drop 'stash@{0}'
    ask  Start-Process git -ArgumentList 'reset', '--hard' -Wait
    ask  'DROP TABLE a' | psql
    ask  pwsh -NoProfile { git reset --hard }
    ask  cmd /c 'rd /s /q notes'
    ask  cmd /c del /s /q *.md
    ask  robocopy src notes /MIR
    deny Format-Volume -DriveLetter D
    pass git log --format=%h -n 5 -- src
    pass cmd /c "if exist dist rmdir /s /q dist"
    pass Clear-Disk 1 -WhatIf`,
  text: String.raw`
    pass Write-Output 'it''s Remove-Item notes -Recurse' # ; Remove-Item notes -Recurse
    pass <# Remove-Item notes -Recurse #> Get-Help Remove-Item
    pass git commit -m @'⏎Remove-Item notes -Recurse⏎$(git reset --hard)⏎'@
    pass Select-String -Path src\*.ts -Pattern 'git reset --hard'`,
};
