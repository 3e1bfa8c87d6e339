/** `npm run bench [-- suite...] [-- --write]`. With `--write`, the tables in docs/benchmarks.md are replaced. */
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { argv, echo, fs } from "zx";
import { replaceSection } from "../docs/sections.ts";
import type { Row, Suite } from "./measure.ts";

const time = (ms: number): string => `${ms < 100 ? ms.toFixed(1) : Math.round(ms)} ms`;

function tableRow({ work, ms, against, goalMs }: Row): string {
  const ratio = against && ms / against.ms;
  const [goal, met] = goalMs
    ? [`${goalMs} ms`, ms <= goalMs]
    : [against?.goal && `${against.goal}x`, Number(ratio?.toFixed(2)) <= (against?.goal ?? 0)];
  const peer = against ? `${against.name}, ${time(against.ms)}` : "";
  const verdict = goal ? `${goal}, ${met ? "met" : "**missed**"}` : "";
  return `| ${[work, time(ms), peer, ratio ? `${ratio.toFixed(2)}x` : "", verdict].join(" | ")} |`;
}

async function runSuite({ title, method, run }: Suite): Promise<string> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "hookpack-bench-")));
  try {
    const rows = (await run(scratch)).map(tableRow);
    const machine = `Node ${process.versions.node}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}.`;
    const head = ["| Work | hookpack | Against | Ratio | Goal |", "| --- | --- | --- | --- | --- |"];
    return [`## ${title}`, "", `${method} ${machine}`, "", ...head, ...rows].join("\n");
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

const known = fs.readdirSync("scripts/bench/suites").map((file) => file.replace(/\.ts$/, ""));
for (const name of argv._.length > 0 ? argv._ : known) {
  if (!known.includes(name)) throw new Error(`No suite "${name}". There are: ${known.join(", ")}`);
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  const table = await runSuite(suite);
  echo(`${table}\n`);
  if (argv.write) await replaceSection("docs/benchmarks.md", name, table);
}
