/** Commands that switch hooks off, be they git's or hookpack's. */
import { parentsOf, type SimpleCommand } from "../shell/analysis.ts";
import { parseArguments } from "../shell/arguments.ts";
import { COMMIT_SYNTAX, gitLine } from "../shell/git-line.ts";

const RUNS_GIT_HOOKS = ["commit", "push", "merge", "pull", "rebase", "am"];
const HOOK_SWITCH =
  /^(?:HUSKY=0|HUSKY_SKIP_HOOKS=.|LEFTHOOK=(?:0|false)|LEFTHOOK_EXCLUDE=.|SKIP=.|SKIP_SIMPLE_GIT_HOOKS=.)/;

/** The `NAME=value` words in front of the command, or given to `env` on the way to it. */
function settingsOf(command: SimpleCommand): string[] {
  return [command, ...parentsOf(command)].flatMap(({ name, words, assignments }) => [
    ...Object.entries(assignments).map((pair) => pair.join("=")),
    ...(name === "env" ? words : []),
  ]);
}

function gitBypass(command: SimpleCommand, exported: string[]): string | undefined {
  const { verb, args, settings } = gitLine(command);
  if (verb === "config") {
    const { operands, has } = parseArguments(args);
    const key = operands.findIndex((word) => word.toLowerCase() === "core.hookspath");
    const changes =
      key >= 0 && (key < operands.length - 1 || has("--unset --unset-all") || operands[0] === "unset");
    return changes ? "This changes which git hooks run." : undefined;
  }
  if (!RUNS_GIT_HOOKS.includes(verb)) return undefined;
  const { has } = parseArguments(args, verb === "commit" ? COMMIT_SYNTAX : { valued: "-m -o" });
  if (has("--dry-run")) return undefined;
  const skips =
    has(verb === "commit" ? "-n --no-verify --no-verif --no-veri" : "--no-verify") ||
    settings.some((setting) => /^core\.hookspath=/i.test(setting)) ||
    [...exported, ...settingsOf(command)].some((setting) => HOOK_SWITCH.test(setting));
  return skips
    ? `This skips the repository's hooks for git ${verb}, in place of mending what they report.`
    : undefined;
}

function hookpackBypass(args: string[]): string | undefined {
  const { operands, has } = parseArguments(args, { valued: "--project --scope" });
  const verb = operands[0];
  if (has("--dry-run --help -h") || (verb !== "uninstall" && verb !== "disable" && verb !== "detach"))
    return undefined;
  return `hookpack ${verb} switches hooks off.`;
}

/** A sentence that says what the command switches off. `exported` has the words of the line's `export` commands. */
export function bypassOf(command: SimpleCommand, exported: string[]): string | undefined {
  const { name, words } = command;
  if (name === "git") return gitBypass(command, exported);
  if (name === "hookpack") return hookpackBypass(words.slice(1));
  if (name === "node" && /hookpack(?:\.cjs)?$/.test(words[1] ?? "")) return hookpackBypass(words.slice(2));
  if ((name === "pre-commit" || name === "lefthook") && words[1] === "uninstall")
    return "This removes the repository's git hooks.";
  const startsClientBare =
    name === "claude" &&
    [...words, ...exported, ...settingsOf(command)].some((word) =>
      /^HOOKPACK_DISABLE=.|disableAllHooks/.test(word),
    );
  return startsClientBare ? "This starts an agent with hooks switched off." : undefined;
}
