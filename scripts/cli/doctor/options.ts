/** hookpack's own options files, and what its hooks lack in this project. */
import { layerProblems, readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { askHooks } from "../installation/hook-setup.ts";
import { places } from "../installation/scopes.ts";
import { hookNames, hooksNamed, knownHooks } from "../installed-package.ts";
import { FileFault, lineOf, readJson } from "../json/document.ts";
import { installedOwnHooks, optionsOnly } from "../own/known-hooks.ts";
import { type Finding, findingAt, findingIn } from "./finding.ts";
import type { PackEntry } from "./samples.ts";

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
    return [...layerProblems([layer], hookNames(known)), ...own].map((message) => {
      const problem = message
        .replace(`${layer.file}: `, "")
        .replace(layer.file, "The file")
        .replace(/ It is ignored\.$/, "");
      const consequence = "The hooks run without that setting.";
      return findingIn(layer.file, lineOfProblem(layer.file, problem), {
        problem,
        consequence,
        fix: "Correct or remove it.",
      });
    });
  });
}

export async function setupFindings(entries: PackEntry[], project: string): Promise<Finding[]> {
  const place = places(project).find(({ scope }) => scope === "project");
  const layer = readLayers(project).find(({ scope }) => scope === "project");
  const inProject = entries.filter(
    ({ wired }) => wired.source.kind === "project" || wired.source.kind === "local",
  );
  if (!place || !layer) return [];
  const problems = await askHooks(
    "problems",
    hooksNamed(inProject.flatMap(({ stock }) => stock)),
    place,
    layer.sections,
  );
  return problems.map(({ hook, problem, fix }) => {
    const { source, path } = inProject.find(({ hooks }) => hooks.includes(hook))!.wired;
    const consequence = `${hook} has less to work with, or nothing.`;
    return findingAt(source, path, {
      problem,
      consequence,
      fix: fix
        ? `Run: ${fix}`
        : `Add what is missing. To do without ${hook} altogether: hookpack disable ${hook}`,
      severity: "note",
    });
  });
}
