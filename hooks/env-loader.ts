import { join, resolve } from "node:path";
import {
  type Context,
  currentBranch,
  defineHook,
  displayPath,
  firstTimeInSession,
  expandHome,
  foldersUpTo,
  type HookEvent,
  listSome,
  notYetTold,
  type OptionsOf,
} from "hookpack";
import {
  askDirenv,
  changesPrograms,
  comingPath,
  type EnvFile,
  findOtherEnvFiles,
  MANIFESTS,
  projectIdentity,
  readEnvFile,
  setShellEnvironment,
  trustedVirtualEnv,
  variablesOf,
} from "hookpack/environment";
import { gitFolder } from "hookpack/project";
import { countFile, sandboxOf } from "hookpack/sandbox";
import * as z from "zod/mini";

const names = z.array(z.string().check(z.minLength(1)));

const options = {
  files: z
    ._default(names, [".env", ".env.local"])
    .check(
      z.describe("The env files to load from each folder down to the working directory. Later ones win."),
    ),
  include: z
    ._default(names, [])
    .check(z.describe("Variables to export although they would be withheld. `*` stands for any text.")),
  direnv: z
    ._default(z.boolean(), false)
    .check(z.describe("Also load an .envrc that you have allowed with `direnv allow`.")),
};

type LoaderContext = Context<OptionsOf<typeof options>>;

interface Variable {
  name: string;
  value: string;
  /** Why it is not exported. */
  withheld?: string;
}

/** A command's environment and arguments share a limit, which is as low as 256 KB on some systems. */
const MAX_BYTES = 65_536;
const MAX_NAMES = 30;

async function projectVariables(project: string, folder: string): Promise<Variable[]> {
  const identity = await projectIdentity(project);
  const values = {
    PROJECT_NAME: identity.name,
    PROJECT_VERSION: identity.version,
    GIT_BRANCH: currentBranch(folder),
  };
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : { name, value }));
}

/** Marks the variables that are too risky to export unasked. */
async function screen(values: Record<string, string>, source: "file" | "direnv"): Promise<Variable[]> {
  function riskOf(name: string, value: string, isSecret: boolean): string | undefined {
    // dotenvx decrypts a value as it loads the file, unless the variable is set already.
    if (isSecret || value.startsWith("encrypted:")) return "secret";
    // An .envrc is a program that the person has allowed. A file of values is not.
    if (source === "direnv") return undefined;
    if (changesPrograms(name)) return "changes what programs run";
    // Vite, Next.js and Compose expand references as they load the file, unless the variable is set already.
    return /\$\{?[A-Za-z_]/.test(value) ? "refers to another variable" : undefined;
  }

  const variables = await variablesOf(values);
  return variables.map(({ name, value, isSecret }) => ({
    name,
    value,
    withheld: riskOf(name, value, isSecret),
  }));
}

function matchesWildcard(name: string, wildcard: string): boolean {
  return new RegExp(`^${wildcard.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`).test(name);
}

/** Of two variables with one name, the later counts. `otherFiles` are the env files that were not loaded. */
function select(
  variables: Variable[],
  otherFiles: EnvFile[],
  { project, options }: LoaderContext,
): Variable[] {
  let room = MAX_BYTES;

  function reasonToWithhold({ name, value, withheld }: Variable, bytes: number): string | undefined {
    if (!/^[A-Za-z_]\w*$/.test(name)) return "not a name that a shell takes";
    if (value.includes("\0") || value.includes("\uFFFD")) return "not UTF-8 text";
    if (bytes > room) return `over the limit of ${MAX_BYTES / 1024} KB in all`;
    if (options.include.some((wildcard) => matchesWildcard(name, wildcard))) return undefined;
    // An exported value would override the one that a program loads from that other file.
    const other = otherFiles.find(({ values }) => Object.hasOwn(values, name) && values[name] !== value);
    return withheld ?? (other && `set differently in ${displayPath(project, other.path)}`);
  }

  return [...new Map(variables.map((variable) => [variable.name, variable])).values()]
    .filter(({ name }) => !Object.hasOwn(process.env, name))
    .map((variable) => {
      const bytes = Buffer.byteLength(`${variable.name}=${variable.value}`);
      const withheld = reasonToWithhold(variable, bytes);
      if (!withheld) room -= bytes;
      return { ...variable, withheld };
    });
}

/** What the model is told: names, never values. */
function describe(variables: Variable[], virtualEnv: string | undefined): string {
  const namesWith = (reason?: string): string => {
    const listed = variables.filter(({ withheld }) => withheld === reason).map(({ name }) => name);
    return listSome(listed, MAX_NAMES);
  };
  const reasons = [...new Set(variables.flatMap(({ withheld }) => withheld ?? []))];
  const lines = [
    namesWith() && `Set in your Bash commands: ${namesWith()}`,
    virtualEnv && `The Python environment ${virtualEnv} is active.`,
    ...reasons.slice(0, 10).map((reason) => `Not exported (${reason}): ${namesWith(reason)}`),
  ];
  return lines.filter(Boolean).join("\n");
}

/** Works out the whole environment for the working directory, and hands it to the shell. */
async function load(
  { cwd, sessionId, envFile }: HookEvent & { envFile?: string },
  context: LoaderContext,
): Promise<{ description: string; watch: string[]; notice?: string }> {
  const { project, options } = context;
  const folders = foldersUpTo(project, cwd);
  const listed = options.files.map(expandHome);
  const paths = folders.toReversed().flatMap((folder) => listed.map((file) => resolve(folder, file)));
  const files = await Promise.all(paths.map(readEnvFile));
  const otherFiles = await Promise.all(findOtherEnvFiles(folders, paths).map(readEnvFile));
  const direnv = options.direnv ? askDirenv(folders) : undefined;

  const own = await projectVariables(project, folders[0]!);
  // A withheld GIT_BRANCH from a file is dropped, so that the real branch is still exported.
  const hidesOwn = ({ name, withheld }: Variable): boolean =>
    Boolean(withheld) && own.some((each) => each.name === name) && !options.include.includes(name);
  const fromFiles = await screen(Object.assign({}, ...files.map(({ values }) => values)), "file");
  for (const variable of fromFiles) {
    const source = files.findLast(({ values }) => Object.hasOwn(values, variable.name));
    variable.withheld ??= source?.ambiguous?.get(variable.name);
  }
  const fromDirenv = await screen(direnv?.values ?? {}, "direnv");
  const candidates = [...own, ...fromFiles.filter((variable) => !hidesOwn(variable)), ...fromDirenv];
  const variables = select(candidates, otherFiles, context);

  const exported = variables.filter(({ withheld }) => !withheld);
  const virtualEnv = trustedVirtualEnv(folders);
  const { programFolders } = direnv ?? {};
  setShellEnvironment({ project, exported, virtualEnv, programFolders }, sessionId, envFile);

  const repository = gitFolder(folders[0]!);
  const problems = [...files, direnv].flatMap((source) => source?.problem ?? []);
  return {
    description: describe(variables, virtualEnv && comingPath(sessionId, virtualEnv)),
    watch: [
      ...[...files, ...otherFiles].map(({ path }) => path),
      ...MANIFESTS.map((manifest) => join(project, manifest)),
      ...(repository ? [join(repository, "HEAD")] : []),
      ...(direnv?.watch ?? []),
      // The client cannot watch a sandbox that is yet to be copied. This file is written once it is.
      ...(comingPath(sessionId, project) === project ? [] : [countFile(sandboxOf(project))]),
    ].map((path) => comingPath(sessionId, path)),
    notice: problems.filter((problem) => firstTimeInSession(sessionId, problem)).join("\n") || undefined,
  };
}

const reload = {
  timeout: 10,
  async run(event: HookEvent<"CwdChanged" | "FileChanged">, context: LoaderContext) {
    if (!event.envFile) return;
    const { watch, notice } = await load(event, context);
    return { watch, notice };
  },
};

export default defineHook({
  name: "env-loader",
  summary: "Puts project facts and .env values into the agent's shell, without the secrets.",
  // After setup, which may copy an env file into a new worktree.
  stage: "generate",
  options,
  on: {
    SessionStart: {
      timeout: 10,
      async run(event, context) {
        if (!event.envFile) return;
        const { description, watch, notice } = await load(event, context);
        return { watch, notice, context: notYetTold("env-loader", event, [description])[0] };
      },
    },
    CwdChanged: reload,
    FileChanged: reload,
    // These change the working directory without a CwdChanged.
    PostToolUse: {
      tools: ["EnterWorktree", "ExitWorktree"],
      timeout: 10,
      run: async (event, context) => ({ notice: (await load(event, context)).notice }),
    },
  },
});
