import { expect, test } from "vitest";
import { mayWrite } from "../../../../hooks/lib/changes/call-times.ts";

const writes = (command, shell = "bash") => mayWrite({ kind: "shell", shell, command } as any);

test.for([
  "git status --short && git log --format='%h (%an)' -5",
  `grep -rnE 'a|b>' src 2>/dev/null | sort -rn | uniq -c | head -5 || true`,
  `grep "it's; rm" a.ts 2>&1`,
  "sed -n '1,20p' src/a.ts",
  "find src -name '*.ts' | xargs wc -l",
  `for f in src/*.ts; do echo "== $f"; done; cd - >/dev/null`,
  "if [ -f a ]; then cat a; else ls; fi",
])("%s plainly writes nothing", (command) => expect(writes(command)).toBe(false));

test.for([
  "echo 'a' > b",
  "ls 2>&1 >/dev/null.txt",
  "ls >&out",
  `echo "$(rm a)"`,
  'echo "`rm a`"',
  `echo \\'; rm a; echo \\'`,
  `echo "it's"; rm a; echo "it's"`,
  `echo $'a\\'b'; rm a; echo $'c\\'d'`,
  "ls # it's\nrm a\nls # it's",
  "cat <<E\nls it's\nE\nrm a\necho 'b'",
  "sed -n 1p -i a",
  "sed -n 1p \\\n-i a",
  "sed -n '1w b' a",
  "sort '-o' a a",
  "uniq a b",
  "find . '-delete'",
  "find . $ACTION",
  "find . -exec rm {} +",
  "ls | xargs rm",
  "for f in *; do rm $f; done",
  "git diff '--output=a'",
  "ls || true; rm a",
])("%s may write", (command) => expect(writes(command)).toBe(true));

test("a backslash does not escape PowerShell's quote", () => {
  expect(writes(`ls "C:\\"; rm a; ls "D:\\"`, "powershell")).toBe(true);
});
