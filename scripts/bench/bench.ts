/** `npm run bench`. flags.ts has its arguments, and docs/benchmarks.md its method. */
import { cpus } from "node:os";
import { echo } from "zx";
import { replaceSection } from "../docs/sections.ts";
import { flags, names, scale } from "./flags.ts";
import { commandSuites } from "./suites/commands.ts";
import { editSuites } from "./suites/edits.ts";
import { monorepo } from "./suites/monorepo.ts";
import { sessionSuites } from "./suites/sessions.ts";
import { shellSuites } from "./suites/shell.ts";
import { type Row, TABLE_HEAD, tableRow } from "./table.ts";

const SUITES: Record<string, () => Row[] | Promise<Row[]>> = {
  ...shellSuites,
  ...editSuites,
  ...sessionSuites,
  monorepo,
  ...commandSuites,
};
const SLOW = /effect|day|sandbox|wiki/;
/** `--scale` leaves these out. The type checks have their two sizes in rxjs and effect. */
const ONE_SIZE = /^(?:ts\d|day|monorepo)/;
const known = Object.keys(SUITES).filter((name) => !(scale && ONE_SIZE.test(name)));

/** A name stands for every suite that begins with it. */
function suitesNamed(name: string): string[] {
  const found = known.filter((suite) => suite.startsWith(name));
  if (found.length === 0) throw new Error(`No suite "${name}". There are: ${known.join(", ")}`);
  return found;
}

if (flags.write && (names.length > 0 || flags.quick || flags.rounds))
  throw new Error("--write replaces the whole table, so it needs a whole run.");
const usual = known.filter((name) =>
  name === "monorepo" ? flags.monorepo : !(flags.quick && SLOW.test(name)),
);
const chosen = names.length > 0 ? new Set(names.flatMap(suitesNamed)) : usual;

// So that an interrupted race still removes its projects and their workers.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const lines = [
  `Node ${process.versions.node}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}${scale ? `, at scale ${scale}` : ""}.\n`,
  TABLE_HEAD,
];
echo(lines.join("\n"));
for (const name of chosen) {
  try {
    lines.push((await SUITES[name]!()).map(tableRow).join("\n"));
    echo(lines.at(-1));
  } catch (error) {
    console.error(`${name} has no figures.`, error);
    process.exitCode = 1;
  }
}
const section = scale ? "scaled figures" : "figures";
if (flags.write && !process.exitCode) await replaceSection("docs/benchmarks.md", section, lines.join("\n"));
