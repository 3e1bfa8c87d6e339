/** hookpack's own options files, and what its hooks lack in this project. */
import { join } from "node:path";
import { layerProblems, repeatProblems } from "../../../hooks/lib/runtime/layer-problems.ts";
import { readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { git } from "../../../hooks/lib/system/git.ts";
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

export async function optionFindings(project: string): Promise<Finding[]> {
  const layers = readLayers(project);
  const known = knownHooks(installedOwnHooks(project));
  const hooks = await Promise.all(
    known.filter(({ name }) => layers.some(({ sections }) => name in sections)).map(optionsOnly),
  );
  return layers.flatMap((layer) => {
    const own = hooks.flatMap((hook) => resolveOptions(hook, [layer]).problems);
    const messages = [...layerProblems([layer], hookNames(known)), ...repeatProblems([layer]), ...own];
    return messages.map((message) => {
      const problem = message
        .replace(`${layer.file}: `, "")
        .replace(layer.file, "The file")
        .replace(/ It is ignored\.$/, "");
      const [consequence, fix] = ["The hooks run without that setting.", "Correct or remove it."];
      return { file: layer.file, line: lineOfProblem(layer.file, problem), problem, consequence, fix };
    });
  });
}

/** Options in the project's files for a hook that no entry starts, as when a recipe is pasted without its install. */
export function idleOptionFindings(project: string, started: string[]): Finding[] {
  const known = hookNames(installedOwnHooks(project));
  const layers = readLayers(project).filter(({ scope }) => scope !== "user");
  return layers.flatMap(({ file, sections }) =>
    known
      .filter((name) => !started.includes(name))
      .filter((name) => Object.keys(sections[name] ?? {}).some((key) => key !== "enabled"))
      .map((name) => ({
        file,
        line: lineOfProblem(file, `"${name}"`),
        problem: `${name} has options, but is not installed for Claude Code here.`,
        consequence: "They have no effect.",
        fix: `Run: hookpack install ${name}`,
        severity: "note",
      })),
  );
}

/** Only a command that writes a local file hides it from git, and a teammate writes this one by hand. */
export function exposedOptionFindings(project: string): Finding[] {
  const name = ".claude/hookpack.local.json";
  if (!git(project, ["ls-files", "--others", "--exclude-standard", "--", name])) return [];
  return [
    {
      file: join(project, name),
      line: 1,
      problem: "Git does not ignore this file.",
      consequence: "A commit of .claude/ would publish your personal options, such as a webhook's address.",
      fix: `Add ${name} to .gitignore.`,
      severity: "note",
    },
  ];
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
