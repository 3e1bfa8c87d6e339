/** hookpack's own options files, and what its hooks lack in this project. */
import { layerProblems, repeatProblems } from "../../../hooks/lib/runtime/layer-problems.ts";
import { readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { askHooks } from "../installation/hook-setup.ts";
import { places } from "../installation/scopes.ts";
import { hookNames, hooksNamed, knownHooks } from "../installed-package.ts";
import { FileFault, lineOf, readJson } from "../json/document.ts";
import { installedOwnHooks, optionsOnly } from "../own/known-hooks.ts";
import type { PackEntry } from "./built-files.ts";
import { type Finding, findingAt } from "./finding.ts";

function lineOfProblem(file: string, problem: string): number {
  try {
    return lineOf(readJson(file), /"([\w.-]+)"/.exec(problem)?.[1]?.split(".") ?? []);
  } catch (error) {
    return error instanceof FileFault ? error.line : 1;
  }
}

export async function optionFindings(project: string): Promise<Finding[]> {
  const layers = readLayers(project);
  const known = knownHooks(installedOwnHooks(project));
  const hooks = await Promise.all(
    known.filter(({ name }) => layers.some(({ sections }) => name in sections)).map(optionsOnly),
  );
  return layers.flatMap((layer) => {
    const own = hooks.flatMap((hook) => resolveOptions(hook, [layer]).problems);
    return [...layerProblems([layer], hookNames(known)), ...repeatProblems([layer]), ...own].map(
      (message) => {
        const problem = message
          .replace(`${layer.file}: `, "")
          .replace(layer.file, "The file")
          .replace(/ It is ignored\.$/, "");
        const [consequence, fix] = ["The hooks run without that setting.", "Correct or remove it."];
        return { file: layer.file, line: lineOfProblem(layer.file, problem), problem, consequence, fix };
      },
    );
  });
}

export async function setupFindings(entries: PackEntry[], project: string): Promise<Finding[]> {
  const place = places(project).find(({ scope }) => scope === "project");
  const inProject = entries.filter(({ source }) => source.kind === "project" || source.kind === "local");
  const hooks = hooksNamed(inProject.flatMap(({ stock }) => stock));
  const problems = place ? await askHooks("problems", hooks, place) : [];
  return problems.map(({ hook, problem, fix }) => {
    const { source, path } = inProject.find((entry) => entry.hooks.includes(hook))!;
    const consequence = `${hook} has less to work with, or nothing.`;
    const advice = `Add what is missing. To do without ${hook} altogether: hookpack disable ${hook}`;
    return findingAt(source, path, {
      problem,
      consequence,
      fix: fix ? `Run: ${fix}` : advice,
      severity: "note",
    });
  });
}
