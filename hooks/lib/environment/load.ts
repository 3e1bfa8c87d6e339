/** Works out the whole environment for the working directory, and hands it to the shell. */
import { join, resolve } from "node:path";
import type { HookEvent } from "../api/events.ts";
import { gitFolder } from "../project/git-head.ts";
import type { Context } from "../api/context.ts";
import { firstTimeInSession } from "../state/once.ts";
import { foldersUpTo } from "../system/paths.ts";
import { findOtherEnvFiles, readEnvFile } from "./env-files.ts";
import type { Options } from "../../env-loader.ts";
import { MANIFESTS, projectFacts, trustedVirtualEnv } from "./facts.ts";
import { publish, type ShellSetup } from "./shell-script.ts";
import { type Selection, selectVariables, type Variable } from "./withhold.ts";

export interface LoadedEnvironment extends ShellSetup {
  withheld: Selection["withheld"];
  watch: string[];
  notice?: string;
}

function variablesOf(values: Record<string, string>): Variable[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}

async function assessed(values: Record<string, string>, source: "file" | "direnv"): Promise<Variable[]> {
  const variables = variablesOf(values);
  return variables.length > 0 ? (await import("./risks.ts")).assessRisks(variables, source) : [];
}

export async function loadEnvironment(
  event: HookEvent,
  { project, options }: Context<Options>,
): Promise<LoadedEnvironment> {
  const { cwd, sessionId } = event;
  const folders = foldersUpTo(project, cwd);
  const here = folders[0]!;
  const paths = folders.toReversed().flatMap((folder) => options.files.map((file) => resolve(folder, file)));
  const files = await Promise.all(paths.map(readEnvFile));
  const others = await Promise.all(findOtherEnvFiles(folders, paths).map(readEnvFile));
  const direnv = options.direnv ? (await import("./direnv.ts")).askDirenv(folders) : undefined;

  const facts = await projectFacts(project, here);
  const fromFiles = await assessed(Object.assign({}, ...files.map(({ values }) => values)), "file");
  const weakestFirst = [
    ...variablesOf(facts),
    // A file's GIT_BRANCH does not displace the real one, unless it is asked for.
    ...fromFiles.filter(
      ({ name, risk }) => !risk || !Object.hasOwn(facts, name) || options.include.includes(name),
    ),
    ...(await assessed(direnv?.values ?? {}, "direnv")),
  ];
  const selection = selectVariables(weakestFirst, others, options.include, project);
  const setup = {
    ...selection,
    virtualEnv: trustedVirtualEnv(folders),
    programFolders: direnv?.programFolders,
  };
  publish(setup, sessionId, "envFile" in event ? event.envFile : undefined);

  const repository = gitFolder(here);
  const watch = [
    ...[...files, ...others].map(({ path }) => path),
    ...MANIFESTS.map((manifest) => join(project, manifest)),
    ...(repository ? [join(repository, "HEAD")] : []),
    ...(direnv?.watch ?? []),
  ];
  const problems = [...files, direnv].flatMap((source) => source?.problem ?? []);
  const notice = problems.filter((problem) => firstTimeInSession(sessionId, problem)).join("\n") || undefined;
  return { ...setup, watch, notice };
}
