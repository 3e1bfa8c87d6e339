/** typescript-preset in a copy of an installed checkout, such as t3-oss/create-t3-turbo. */
import { execFileSync } from "node:child_process";
import { basename, dirname, resolve } from "node:path";
import { fs } from "zx";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { byHand, hookpack } from "../contenders.ts";
import { flags } from "../flags.ts";
import { type Contender, race } from "../race.ts";
import { oneTurn } from "../steps.ts";
import type { Row } from "../table.ts";
import { editSteps, errorProofs, PATIENT, type Series } from "./edits.ts";

function copyOf(checkout: string): Workspace {
  const space = workspace({}, { git: false });
  space.git("clone", checkout, ".");
  const listIgnored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignored = space.git("-C", checkout, ...listIgnored);
  for (const folder of ignored.split("\0").filter((path) => basename(path) === "node_modules"))
    execFileSync("cp", ["-al", resolve(checkout, folder), space.path(folder)]);
  space.write(PATIENT);
  return space;
}

/** The package's own two scripts, without the package manager's start, and with ESLint on the one file. */
function ownChecks(checkout: string): Contender {
  let folder = dirname(flags.leaf);
  while (folder !== "." && !fs.existsSync(resolve(checkout, folder, "package.json")))
    folder = dirname(folder);
  const { scripts } = fs.readJsonSync(resolve(checkout, folder, "package.json")) as {
    scripts?: Record<string, string>;
  };
  if (!scripts?.typecheck || !scripts.lint)
    throw new Error(`${folder} needs the scripts "typecheck" and "lint".`);
  const afterEdit = `cd "${folder}"; PATH="$PWD/node_modules/.bin:$PATH"
    ${scripts.typecheck} >&2; types=$?; ${scripts.lint} "$file" >&2 && [ $types = 0 ] || exit 2`;
  return byHand("the package's tsc and ESLint", ["types", "lint"], { afterEdit });
}

// Prettier leaves this as it is.
const EDIT: Series = {
  label: "edit",
  text: (line, round) =>
    `${line}\n\n{\n  const added: number = ${round % 2 ? `${round} + 1` : `"${round}"`};\n` +
    `  console.log(added);\n${round % 2 ? "" : "  debugger;\n"}}`,
  proofs: (round) => ({
    ...errorProofs("TS2322", round),
    ...(round % 2 === 0 && { lint: (saw) => saw.includes("no-debugger") }),
  }),
};

export async function monorepo(): Promise<Row[]> {
  if (!flags.monorepo) throw new Error("Give the checkout to copy: --monorepo <folder>");
  const checkout = resolve(flags.monorepo);
  const line = fs
    .readFileSync(resolve(checkout, flags.leaf), "utf8")
    .match(/^.* from ["'].*;$/gm)
    ?.at(-1);
  if (!line) throw new Error(`${flags.leaf} has no import to put the edit after.`);
  const ways = hookpack("typescript-preset", ["types", "lint"], { isSlow: true });
  const rows = await race({
    project: () => copyOf(checkout),
    script: (space) => oneTurn(editSteps(space, flags.leaf, line, [EDIT], 6)),
    ways,
    peer: ownChecks(checkout),
    warmUpMs: 15_000,
  });
  const memory = { unit: "MB", peer: ways.otherBuild } as const;
  return [
    ...rows("a warm edit in a leaf file", "edit", { goal: 0.2 }),
    ...rows("the first edit", "first edit"),
    ...rows("Stop", "stop", { peer: undefined }),
    ...rows("memory before edits", "memory before", memory),
    ...rows("memory after edits", "memory after", { ...memory, goal: ways.otherBuild && 0.5 }),
  ].map((row) => ({ ...row, work: `${basename(checkout)}: ${row.work}` }));
}
