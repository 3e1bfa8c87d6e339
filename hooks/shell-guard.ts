/**
 * Stops a call that would lose something for good. `hookpack/shell` says what a command would do,
 * and `hookpack/losses` what that would lose. This file decides what happens then, and what is said.
 */
import {
  ask,
  type BeforeCall,
  changesFile,
  commandLine,
  type Context,
  defineHook,
  deny,
  displayPath,
  type EventContext,
  listSome,
  type Objection,
  type OptionsOf,
  plural,
  type ToolCall,
  truncate,
} from "hookpack";
import { areOwnWork, provenance } from "hookpack/changes";
import {
  assessCall,
  explain,
  type FileState,
  type Finding,
  saveForUndo,
  undo,
  undoCopies,
  withoutFreshBuilds,
} from "hookpack/losses";
import { type Analysis, matchesRule, matchesWholeRule, parentsOf, showWord } from "hookpack/shell";
import * as z from "zod/mini";

const list = (description: string): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(z.string().check(z.regex(/\S/))), []).check(z.describe(description));

const options = {
  allow: list(
    "Commands that are never asked about, such as `docker volume rm test_*`. The catastrophic is still refused.",
  ),
  deny: list("Commands that are always refused, such as `npm publish`."),
  disposable: list(
    "More paths whose loss does not matter, as .gitignore patterns. `~/` starts at home, `//` at the root.",
  ),
  precious: list("Paths whose loss is always asked about, written the same way. They outrank `disposable`."),
  strict: z._default(z.boolean(), false).check(z.describe("Refuse every recursive forced delete.")),
  undoMegabytes: z
    ._default(z.number().check(z.gte(0)), 50)
    .check(z.describe("The most that is saved for undo before one command. 0 saves nothing.")),
};

type Options = OptionsOf<typeof options>;

/** The agent may delete this many files of its own making without a question. */
const MAX_OWN_FILES = 10;
const MAX_LISTED = 5;

const EDIT_INSTEAD = "Change only the parts that need it, or write to a new file.";
const ASK_FIRST = "Ask the person first, or name only what should go.";
/** For each kind of file: its noun, the words after the noun, and what to do instead. */
const FILE_WORDS: Record<FileState, [noun: string, detail: string, instead: string]> = {
  uncommitted: ["uncommitted file", "", ASK_FIRST],
  untracked: ["untracked file", "", ASK_FIRST],
  ignored: [
    "ignored file",
    " that no build remakes",
    "Leave the ignored files out, or copy them somewhere safe first.",
  ],
  unversioned: ["file", " that no repository holds", "Move the files aside instead."],
  outside: ["file", " outside the project", "Keep to the project and the temp folder."],
  precious: ["file", " marked as precious", "Leave the precious files alone."],
};

/** One phrase for each kind of loss, with its advice. */
function listLosses(findings: Finding[], project: string): { what: string; instead: string }[] {
  const files = findings.flatMap((finding) => (finding.what ? [] : finding.files));
  const ofFiles = Object.entries(FILE_WORDS).flatMap(([state, [noun, detail, instead]]) => {
    const paths = [...new Set(files.filter((file) => file.state === state).map(({ path }) => path))].sort();
    const shown = listSome(
      paths.map((path, rank) => (rank < MAX_LISTED ? displayPath(project, path) : path)),
    );
    return paths.length > 0 ? { what: `${plural(paths.length, noun)}${detail}: ${shown}`, instead } : [];
  });
  const others = findings.flatMap(({ what, instead = "" }) => (what ? { what, instead } : []));
  return [...ofFiles, ...new Map(others.map((loss) => [loss.what, loss])).values()];
}

/** The message leaves out the text of the command, which may hold a secret. */
async function describeLosses(findings: Finding[], project: string, call?: ToolCall): Promise<string> {
  const { redact } = await import("hookpack/secrets");
  const all = listLosses(findings, project);
  const losses = all.slice(0, MAX_LISTED);
  const phrases = losses.map(({ what }) => truncate(redact(showWord(what)), 400));
  if (all.length > losses.length) phrases.push(`${all.length - losses.length} more`);
  const script = findings.find(({ effect }) => effect.command.script)?.effect.command.script;
  const actor = call && call.kind !== "shell" ? "This call" : "This command";
  const subject = script ? `${actor}, through ${displayPath(project, script)},` : actor;
  const listed = phrases.length === 1 ? ` ${phrases[0]}.` : `:\n- ${phrases.join("\n- ")}`;
  if (call && changesFile(call))
    return `${subject} would lose most of the unsaved text of${listed}\n${EDIT_INSTEAD}`;
  return `${subject} would lose${listed}\n${[...new Set(losses.map(({ instead }) => instead))].join(" ")}`;
}

/** The losses that no `allow` rule covers. A rule also covers what its command starts. */
function openLosses(findings: Finding[], { allow }: Options): Finding[] {
  const isAllowed = ({ effect: { command } }: Finding): boolean =>
    allow.some((rule) => [command, ...parentsOf(command)].some((each) => matchesWholeRule(each, rule)));
  return findings.filter((finding) => finding.severity === "loss" && !isAllowed(finding));
}

async function judge(
  { commands, effects }: Analysis,
  findings: Finding[],
  { project, options }: Context<Options>,
  call?: ToolCall,
): Promise<Objection | undefined> {
  const rule = options.deny.find((each) => commands.some((command) => matchesRule(command, each)));
  if (rule)
    return deny(`The deny rule "${rule}" refuses this command. If it is needed, the person can run it.`);
  const catastrophes = findings.filter(({ severity }) => severity === "catastrophe");
  if (catastrophes.length > 0) return deny(await describeLosses(catastrophes, project, call));
  if (options.strict && effects.some((each) => each.kind === "delete" && each.recursive && each.forced))
    return deny(
      "Strict mode refuses every recursive forced delete. Name the files, or delete without force.",
    );
  const losses = openLosses(findings, options);
  return losses.length > 0 ? ask(await describeLosses(losses, project, call)) : undefined;
}

function pathsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ files }) => files.map(({ path }) => path)))];
}

/** Whether the command takes whatever is there, as `rm *` and `git clean` do, and not files that it names. */
function isSweeping({ effect }: Finding): boolean {
  if ("git" in effect) {
    if (!("pathspecs" in effect.git)) return false;
    const { pathspecs } = effect.git;
    return pathspecs.length === 0 || pathspecs.some((pathspec) => /^[.:/*]+$|\0/.test(pathspec));
  }
  const { command } = effect;
  const isFromList = [command, ...parentsOf(command)].some(({ name }) =>
    /^(find|fd|xargs|rsync)$/.test(name),
  );
  return isFromList || /\s(\.\/)?\.?\*(\s|$)/.test(command.text);
}

/** Whether all that would go is a few named files that hold only this session's own work. */
function losesOnlyOwnWork(sessionId: string, losses: Finding[]): boolean {
  const files = losses.flatMap((loss) => loss.files);
  if (pathsOf(losses).length > MAX_OWN_FILES || files.some(({ state }) => state === "precious")) return false;
  return !losses.some((loss) => loss.what || isSweeping(loss)) && areOwnWork(sessionId, files);
}

async function run(event: BeforeCall, context: EventContext<Options>): Promise<Objection | undefined> {
  const { project, options, script } = context;
  const assessed = await assessCall(event, context);
  if (!assessed) return;
  const { analysis, findings } = assessed;
  const weighed = await withoutFreshBuilds(findings, event.sessionId, project);
  const objection = await judge(analysis, weighed, context, event.call);

  // Whatever may run gets copies for undo first. Certain losses come first, in case not all files fit.
  const paths = pathsOf([...weighed.filter(({ severity }) => severity === "loss"), ...findings]);
  if (objection?.decision === "deny" || paths.length === 0) return objection;
  const { id, problem } = await saveForUndo(event, project, paths, options.undoMegabytes);
  if (!objection) return;
  // Writing its own file anew is the agent's ordinary work, with or without a copy.
  const mayPass = !problem || changesFile(event.call);
  if (mayPass && losesOnlyOwnWork(event.sessionId, openLosses(weighed, options))) return;

  // In an unattended mode this call is refused and its copies go. Once approved, it saves them under a new id.
  const restore = commandLine(script, "undo", ...(id && !event.unattended ? [id] : []), "--project", project);
  const wayBack = id && `To bring back the saved files afterwards: ${restore}`;
  return ask([objection.reason, problem, wayBack].filter(Boolean).join("\n"));
}

export default defineHook({
  name: "shell-guard",
  summary: "Stops a command, an overwrite or an MCP call that would lose something for good, and can undo.",
  stage: "guard",
  options,
  trust: { deny: "tightens", precious: "tightens", strict: "tightens" },
  on: {
    PreToolUse: { tools: ["shell", "write", "edit", "notebook", "ExitWorktree", "mcp__*"], timeout: 30, run },
    PreSkillShellCommand: { timeout: 30, run },
  },
  uses: [provenance, undoCopies],
  commands: {
    explain: {
      summary: "Show what a shell command would do, and the guard's verdict. Nothing is run.",
      operands: "<command>",
      example: '"rm -rf build notes"',
      flags: {
        powershell: { summary: "Read the command as PowerShell." },
        json: { summary: "Print JSON." },
      },
      run: (context) => explain(context, { judge, listLosses }),
    },
    undo: {
      summary: "List the files that were saved before risky commands, or restore some by their id.",
      operands: "[id]",
      slash: "hookpack-undo",
      example: "3f9a1c",
      flags: { json: { summary: "Print JSON." } },
      run: undo,
    },
  },
});
