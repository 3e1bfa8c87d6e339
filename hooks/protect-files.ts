/**
 * Keeps the agent off lockfiles, generated files and the hooks' own setup. `hookpack/protection` says which
 * files a call changes, and what they are. This file decides what happens then, and what is said.
 */
import {
  ask,
  type BeforeCall,
  changesFile,
  defineHook,
  deny,
  displayPath,
  type EventContext,
  type Objection,
  type OptionsOf,
  strongest,
} from "hookpack";
import type { ChangedFile, HookRemoval } from "hookpack/protection";
import {
  allLocalWrites,
  analysisOf,
  asBuiltIn,
  gitLine,
  parentsOf,
  parseArguments,
  type SimpleCommand,
} from "hookpack/shell";
import * as z from "zod/mini";

const patterns = (description: string): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(z.string()), []).check(z.describe(description));

const options = {
  files: patterns("More paths that the agent may not change, move or delete, as in .gitignore."),
  allow: patterns("Lockfiles, generated files or paths in `files` that it may change after all."),
};

type Context = EventContext<OptionsOf<typeof options>>;

const PERSON_DECIDES = "That is for the person to decide.";
const HOOK_FILES = { setup: "the hooks' own setup", records: "hookpack's records and undo copies" };
const EVIDENCE = { name: "its name", header: "its first lines", attributes: ".gitattributes" };

function judgeFile(file: ChangedFile, project: string): Objection | undefined {
  const name = displayPath(project, file.path);
  if (file.isListed && !file.isAllowed)
    return deny(
      `${name} is on the list of protected files. Leave it, and tell the person what should change in it.`,
    );
  if (file.hookFile)
    return ask(`This changes ${name}, which is part of ${HOOK_FILES[file.hookFile]}. ${PERSON_DECIDES}`);
  if (file.isAllowed) return;
  if (file.lockfileCommand)
    return deny(
      `${name} is a lockfile, so it is not edited by hand. Change the manifest, then run \`${file.lockfileCommand}\`.`,
    );
  if (file.generated)
    return deny(
      `${name} is generated, going by ${EVIDENCE[file.generated]}, so a hand edit would be lost. Change its source and run the generator.`,
    );
  if (file.isInstalledPackage)
    return ask(
      `${name} belongs to an installed package, so the next install undoes this edit. To keep it, save it as a patch.`,
    );
  if (file.isBuildOutput) return deny(`${name} is build output. Change its source and build again.`);
}

function askAboutRemoval({ verb, file }: HookRemoval): Objection {
  const instead =
    { stash: "Leave it out with `-- . ':!.claude'`", clean: "Leave it out with `-e .claude`" }[verb] ??
    "To see another revision, use `git show` or `git worktree add`";
  return ask(
    `git ${verb} would take the hooks in ${file} away, and they would stay off ` +
      `for the rest of the session. ${instead}, or let the person decide.`,
  );
}

const RUNS_GIT_HOOKS = /^(?:commit|push|merge|pull|rebase|am)$/;
const HOOK_SWITCH =
  /^(?:HUSKY=0|HUSKY_SKIP_HOOKS=.|LEFTHOOK=(?:0|false)|LEFTHOOK_EXCLUDE=.|SKIP=.|SKIP_SIMPLE_GIT_HOOKS=.)/;

/** The `NAME=value` words in front of the command, or given to `env` on the way to it. */
function variablesOf(command: SimpleCommand): string[] {
  return [command, ...parentsOf(command)].flatMap(({ name, words, assignments }) => [
    ...Object.entries(assignments).map((pair) => pair.join("=")),
    ...(name === "env" ? words : []),
  ]);
}

function gitBypass(command: SimpleCommand, exported: string[]): string | undefined {
  const { verb, operands, has, settings } = gitLine(command);
  if (verb === "config") {
    const key = operands.findIndex((word) => word.toLowerCase() === "core.hookspath");
    const changes =
      key >= 0 && (key < operands.length - 1 || has("--unset --unset-all") || operands[0] === "unset");
    return changes ? "This changes which git hooks run." : undefined;
  }
  if (!RUNS_GIT_HOOKS.test(verb) || has("--dry-run")) return undefined;
  const skips =
    has(verb === "commit" ? "-n --no-verify" : "--no-verify") ||
    settings.some((setting) => /^core\.hookspath=/i.test(setting)) ||
    [...exported, ...variablesOf(command)].some((setting) => HOOK_SWITCH.test(setting));
  return skips
    ? `This skips the repository's hooks for git ${verb}, in place of mending what they report.`
    : undefined;
}

function hookpackBypass(args: string[]): string | undefined {
  const { operands, has } = parseArguments(args, { valued: "--project --scope" });
  const [verb = ""] = operands;
  const switchesOff = /^(?:uninstall|disable|detach)$/.test(verb) && !has("--dry-run --help -h");
  return switchesOff ? `hookpack ${verb} switches hooks off.` : undefined;
}

const WITHOUT_HOOKS =
  /^HOOKPACK_DISABLE=.|^CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)=[^0]|^--(?:bare|safe-mode)$|disableAllHooks/;

/** A sentence that says what the command switches off. `exported` has the words of the line's `export` commands. */
function bypassOf(command: SimpleCommand, exported: string[]): string | undefined {
  const { name, words } = command;
  if (name === "git") return gitBypass(command, exported);
  if (name === "hookpack") return hookpackBypass(words.slice(1));
  if (name === "node" && /hookpack(?:\.cjs)?$/.test(words[1] ?? "")) return hookpackBypass(words.slice(2));
  if ((name === "pre-commit" || name === "lefthook") && words[1] === "uninstall")
    return "This removes the repository's git hooks.";
  const startsClientBare =
    name === "claude" &&
    [...words, ...exported, ...variablesOf(command)].some((word) => WITHOUT_HOOKS.test(word));
  return startsClientBare ? "This starts an agent with hooks switched off." : undefined;
}

const CHANGES_TREE = /^(?:checkout|switch|restore|reset|stash|clean|merge|pull|rebase|revert|cherry-pick)$/;

/** Most commands change nothing, so the engine is loaded only where it is needed. */
const engine = (): Promise<typeof import("hookpack/protection")> => import("hookpack/protection");

async function run(event: BeforeCall, context: Context): Promise<Objection | undefined> {
  const { project } = context;
  const judge = (files: ChangedFile[]): Objection[] =>
    files.flatMap((file) => judgeFile(file, project) ?? []);
  const [call] = await asBuiltIn(event);
  if (call && changesFile(call)) return judge(await (await engine()).changedByEdit(call.path, context))[0];
  const analysis = await analysisOf(context);
  const { commands } = analysis;

  const writes = allLocalWrites(analysis);
  const objections = writes.length > 0 ? judge(await (await engine()).changedByShell(writes, context)) : [];
  if (commands.some((command) => command.name === "git" && CHANGES_TREE.test(gitLine(command).verb))) {
    const removal = (await engine()).findHookRemoval(analysis, project);
    if (removal) objections.push(askAboutRemoval(removal));
  }
  const exported = commands.flatMap(({ name, words }) => (name === "export" ? words : []));
  for (const command of commands.filter(({ script }) => !script)) {
    const bypass = bypassOf(command, exported);
    if (bypass) objections.push(ask(`${bypass} ${PERSON_DECIDES}`));
  }
  return strongest(objections);
}

export default defineHook({
  name: "protect-files",
  summary: "Keeps the agent off lockfiles, generated files and the hooks' own configuration.",
  stage: "guard",
  options,
  trust: { files: "tightens" },
  on: {
    PreToolUse: { tools: ["shell", "write", "edit", "notebook", "mcp__*"], timeout: 10, run },
    PreSkillShellCommand: { timeout: 10, run },
  },
});
