/** hookpack's own options files, and what its hooks lack in this project. */
import { join } from "node:path";
import { layerProblems, repeatProblems } from "../../../hooks/lib/runtime/layer-problems.ts";
import { type Layer, readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { git } from "../../../hooks/lib/system/git.ts";
import type { CatalogHook } from "../../catalog.ts";
import { askHooks } from "../installation/hook-setup.ts";
import { places } from "../installation/scopes.ts";
import { hookNames, hooksNamed, knownHooks } from "../installed-package.ts";
import { FileFault, lineOf, orFault, readJson } from "../json/document.ts";
import { installedOwnHooks, optionsOnly } from "../own/known-hooks.ts";
import type { PackEntry } from "./built-files.ts";
import { type Finding, findingAt } from "./finding.ts";

function lineOfProblem(file: string, problem: string): number {
  const path = /"([\w.-]+)"/.exec(problem)?.[1]?.split(".") ?? [];
  const document = orFault(() => readJson(file));
  return document instanceof FileFault ? document.line : lineOf(document, path);
}

async function faultyOptions(layer: Layer, known: CatalogHook[]): Promise<Finding[]> {
  const { file, sections } = layer;
  const hooks = await Promise.all(known.filter(({ name }) => name in sections).map(optionsOnly));
  const own = hooks.flatMap((hook) => resolveOptions(hook, [layer]).problems);
  return [...layerProblems([layer], hookNames(known)), ...repeatProblems([layer]), ...own].map((message) => {
    const placeless = message.replace(`${file}: `, "").replace(file, "The file");
    const problem = placeless.replace(/ It is ignored\.$/, "");
    const [consequence, fix] = ["The hooks run without that setting.", "Correct or remove it."];
    return { file, line: lineOfProblem(file, problem), problem, consequence, fix };
  });
}

/** Options in the project's files for a hook that no entry starts, as when a recipe is pasted without its install. */
function idleOptions({ scope, file, sections }: Layer, unstarted: string[]): Finding[] {
  const hasOptions = (name: string): boolean =>
    Object.keys(sections[name] ?? {}).some((key) => key !== "enabled");
  return (scope === "user" ? [] : unstarted.filter(hasOptions)).map((name) => {
    const problem = `${name} has options, but is not installed for Claude Code here.`;
    const [consequence, fix] = ["They have no effect.", `Run: hookpack install ${name}`];
    return { file, line: lineOfProblem(file, `"${name}"`), problem, consequence, fix, severity: "note" };
  });
}

/** Only a command that writes a local file hides it from git, and a teammate writes this one by hand. */
function exposedOptions(project: string): Finding[] {
  const name = ".claude/hookpack.local.json";
  if (!git(project, ["ls-files", "--others", "--exclude-standard", "--", name])) return [];
  const problem = "Git does not ignore this file.";
  const consequence =
    "A commit of .claude/ would publish your personal options, such as a webhook's address.";
  const fix = `Add ${name} to .gitignore.`;
  return [{ file: join(project, name), line: 1, problem, consequence, fix, severity: "note" }];
}

/** `started` are the hooks that some entry names. */
export async function optionFindings(project: string, started: string[]): Promise<Finding[]> {
  const [layers, known] = [readLayers(project), knownHooks(installedOwnHooks(project))];
  const faults = await Promise.all(layers.map((layer) => faultyOptions(layer, known)));
  const unstarted = hookNames(known).filter((name) => !started.includes(name));
  const idle = layers.flatMap((layer) => idleOptions(layer, unstarted));
  return [...faults.flat(), ...idle, ...exposedOptions(project)];
}

export async function setupFindings(entries: PackEntry[], project: string): Promise<Finding[]> {
  const place = places(project).find(({ scope }) => scope === "project");
  const inProject = entries.filter(({ source }) => source.kind === "project" || source.kind === "local");
  const hooks = hooksNamed(inProject.flatMap(({ stock }) => stock));
  const problems = place ? await askHooks("problems", hooks, place) : [];
  return problems.map(({ hook, problem, fix: command }) => {
    const { source, path } = inProject.find((entry) => entry.hooks.includes(hook))!;
    const consequence = `${hook} has less to work with, or nothing.`;
    const advice = `Add what is missing. To do without ${hook} altogether: hookpack disable ${hook}`;
    const fix = command ? `Run: ${command}` : advice;
    return findingAt(source, path, { problem, consequence, fix, severity: "note" });
  });
}
