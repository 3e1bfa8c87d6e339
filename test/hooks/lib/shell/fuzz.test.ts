import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analyse } from "../../../../hooks/lib/shell/analyse.ts";
import { LAZY_TABLES } from "../../../../hooks/lib/shell/registry.ts";
import { names } from "../../../../hooks/lib/shell/words.ts";
import { inside } from "../../../support/decide.ts";
import { rowsOf } from "../../../support/verdict-table.ts";
import { makeWorkspace } from "../../../support/workspace.ts";
import { POWERSHELL_CASES } from "./powershell-cases.ts";

const RUNS = Number(process.env.HOOKPACK_FUZZ_RUNS ?? 1000);

const SYMBOLS = [
  ...names(String.raw`( ) { } [ ] ' " \ $ ; | & && || < > >> * ? , . = + - : # @ % ! 1 a é`),
  "`",
  " ",
  "\n",
];
const BASH =
  names(`rm mv cp cd echo cat find xargs git sh eval sudo read set trap for in do done if then fi case esac
  while f() f -rf -c -exec -delete reset --hard $( \${ $(( [[ ]] <<E E <( a= $a $@ {1..3} ~ src src/a .. --`);
const POWERSHELL =
  names(`Remove-Item gci cd iex Copy-Item Set-Content sls cmd /c del where foreach if else try catch switch
  function param f -Recurse -Path -like -f -and $a $_ $env:A @( @{ $( @' '@ @" "@ <# #> [IO.File]:: .Delete( .Name src ~`);
const CODE =
  names(`os.remove( open( fs.rmSync( Path( .unlink( .rglob( .forEach( unlink system require( for in of as def
  from import => -> :: f" """ qw( #{ \${ 'src' 'w' x= x __proto__ constructor db.a.drop( .execute( glob`);
const WORDS = names(
  `delete rm exec run compose down api sync -v -c -e -f -m -- --file --eval a:/b src '' $x`,
);

const soup = (words) =>
  fc
    .array(fc.tuple(fc.constantFrom(...words, ...SYMBOLS), fc.constantFrom(" ", " ", "")), {
      maxLength: 24,
      size: "max",
    })
    .map((pieces) => pieces.flat().join(""));
const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const spliced = (samples) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.constantFrom(...samples), fc.nat(60), fc.nat(60))
    .map(([head, tail, cut, from]) => head.slice(0, cut) + tail.slice(from));

const BASH_SAMPLES = [
  `for f in src/*; do [ -f "$f" ] && mv "$f" "\${f%.ts}.js" || break; done`,
  `f() { local d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cd "$d"; }; f | tee a`,
  `find . -name '*.ts' -print0 | xargs -0 -I{} sh -c 'cat "$1" > {}.bak' _ {}`,
  `case $1 in a|b) git stash -u && git reset --hard;; *) cat <<E\n$(ls)\nE\nesac`,
];
const INTERPRETERS = [
  "node -e",
  "python -c",
  "perl -e",
  "ruby -e",
  "php -r",
  "mongosh --eval",
  "psql -c",
  "mysql -e",
];
const PROGRAMS = LAZY_TABLES.flatMap((table) => names(table.names));

let space;
beforeAll(() => void (space = makeWorkspace({ "src/a": "a\n" }, { git: false })));
afterAll(() => space.remove());

/** To refuse the input is right. An engine's own error, such as a TypeError or a full stack, is a crash. */
async function expectNoCrash(shell, command) {
  const error = await analyse({ shell, command }, space.project).then(
    () => undefined,
    (thrown) => thrown,
  );
  if (error) expect(error.name, error.stack).toBe("Error");
}

test.for([
  ["bash", "loose words", soup(BASH)],
  ["bash", "spliced commands", spliced(BASH_SAMPLES)],
  [
    "bash",
    "code",
    fc.tuple(fc.constantFrom(...INTERPRETERS), soup(CODE).map(quoted)).map((words) => words.join(" ")),
  ],
  [
    "bash",
    "every tool",
    fc
      .tuple(fc.constantFrom(...PROGRAMS), fc.array(fc.constantFrom(...WORDS)))
      .map((words) => words.flat().join(" ")),
  ],
  ["powershell", "loose words", soup(POWERSHELL)],
  [
    "powershell",
    "spliced commands",
    spliced(
      Object.values(POWERSHELL_CASES)
        .flatMap(rowsOf)
        .map(([, command]) => command),
    ),
  ],
])("%s survives %s", async ([shell, , commands]: any) => {
  const property = fc.asyncProperty(commands, (command) => expectNoCrash(shell, command));
  await inside(space, () => fc.assert(property, { seed: 1, numRuns: RUNS }));
});

// Work that grows with the square of the input would end at the analysis's own time limit, with another error.
test.for([
  ["python -c", "a."],
  ["python -c", "[a for a in ", "nested more than 200"],
  ["python -c", "x = x + x\n"],
  ["node -e", "(/[", "nested more than 200"],
  ["node -e", "`${", "nested more than 200"],
  ["perl -e", "s|"],
  ["psql -c", "delete from a (select "],
  ["psql -c", "alter table a "],
  ["psql -c", "$a "],
  ["pwsh -c", "$a + ", "not valid PowerShell"],
  ["pwsh -c", "$a += $a + 1;"],
  ["pwsh -c", " \t"],
  ["aws", "-a b "],
])("%s ends on %j repeated", async ([program, piece, refusal]: any) => {
  const text = piece.repeat(200_000 / piece.length);
  const command = `${program} ${program.includes(" ") ? quoted(text) : text}; rm last`;
  const analysis = inside(space, () => analyse({ shell: "bash", command }, space.project));
  if (refusal) await expect(analysis).rejects.toThrow(refusal);
  else expect((await analysis).commands.at(-1)!.words).toEqual(["rm", "last"]);
});
