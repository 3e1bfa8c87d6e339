/** A team's rules, in its own words. `hookpack/protection/rules` says which of them a call or a prompt meets. */
import {
  ask,
  type BeforeCall,
  type Context,
  defineHook,
  deny,
  type EventContext,
  firstTimeInSession,
  type HookEvent,
  ignoringErrors,
  notSpelled as not,
  type Objection,
  type OptionsOf,
  plainNames,
  plainPaths,
  sessionValue,
  strongest,
  type ToolCall,
} from "hookpack";
import {
  branchChanges,
  confirmed,
  expressionOf,
  type Match,
  matchCall,
  matchOutputs,
  matchPrompt,
  matchSubagent,
  placeOf,
} from "hookpack/protection/rules";
import { type Analysis, analyse, analysisOf } from "hookpack/shell";
import * as z from "zod/mini";

const words = z.string().check(z.regex(/\S/, "must not be empty"));
const expression = words.check(
  z.refine((source) => ignoringErrors(() => expressionOf(source)), "is not a valid regular expression"),
  not(/[\b]/, "has \\b, which JSON reads as a backspace. Double the backslash"),
  not(/\[:[a-z]+:\]/, "has a class such as [:space:], which only grep knows. Write \\s, \\d or a range"),
  not(/^\/.+\/(?:g?i|i?g)$/, "is between slashes. Leave them out, and start with (?i) to ignore case"),
);
const some = z.union([words, z.array(words).check(z.minLength(1))], "must be a text or a list of texts");
const plain = plainNames();
const paths = some.check(plainPaths());
const AS_REGEX = "is written as a regular expression, but takes plain names. Write * for any text, not .*";
const names = some.check(not(/\.[*+?]|\\|[$+]$/, AS_REGEX), plain);
/** A branch may be called `v1.2` or `c++`. */
const plainBranch = not(/(?:^|[/_-])\.\*|[.\]]\+|\\|\$$/, AS_REGEX);
const key = <Schema extends z.ZodMiniType>(schema: Schema, meaning: string): z.ZodMiniOptional<Schema> =>
  z.optional(schema).check(z.describe(meaning));
const count = (...values: unknown[]): number => values.filter(Boolean).length;

const rule = z
  .strictObject({
    command: key(some.check(plain), "A program and some of its arguments, in order, such as `npm publish`."),
    files: key(paths, "Paths that are changed, as in .gitignore."),
    reads: key(paths, "Paths that are read or searched, as in .gitignore."),
    prompt: key(expression, "A regular expression for the person's prompt. Case does not matter."),
    tool: key(names, "A tool's name, in which `*` stands for any text."),
    text: key(expression, "A regular expression for added text, a command's words or another tool's input."),
    output: key(expression, "A regular expression for what a command, or the `tool`, has answered."),
    change: key(z.array(z.enum(["create", "edit", "delete"])), "Only these kinds of change to `files`."),
    agent: key(
      names,
      "Only for a subagent of this type. Alone with `remind`, it speaks at the subagent's start.",
    ),
    branch: key(some.check(plainBranch, plain), "Only while one of these branches is checked out."),
    unless: key(some, "Exceptions: commands in a rule about `command`, and paths in any other."),
    if: key(words, "Only when this shell command succeeds. What it prints follows the rule's words."),
    deny: key(words, "Refuse, with these words. Say what to do instead."),
    ask: key(words, "Have the person approve, with these words."),
    remind: key(words, "Tell the agent this, once."),
    repeat: key(z.boolean(), "Give the reminder each time."),
  })
  .check(
    z.refine((it) => count(it.deny, it.ask, it.remind) === 1, "needs exactly one of deny, ask and remind"),
    z.refine(
      (it) => count(it.command, it.files, it.reads, it.prompt, it.tool, it.text, it.output, it.agent) > 0,
      "needs one of command, files, reads, prompt, tool, text, output and agent",
    ),
    z.refine(
      (it) => count(it.command, it.files ?? it.change, it.reads, it.prompt) <= 1,
      "can have only one of command, files, reads and prompt",
    ),
    z.refine(
      (it) => !it.prompt || count(it.ask, it.tool, it.text, it.agent, it.unless) === 0,
      "is about a prompt, so it cannot have ask, tool, text, agent or unless",
    ),
    z.refine(
      (it) => !it.output || count(it.deny, it.ask, it.files, it.change, it.reads, it.prompt, it.text) === 0,
      "is about output, so it cannot have deny, ask, files, change, reads, prompt or text",
    ),
    z.refine((it) => !it.reads || !it.text, "cannot have both reads and text"),
    z.refine((it) => !it.repeat || !!it.remind, "can have repeat only with remind"),
  );

const options = {
  protectedBranches: z
    ._default(z.array(words.check(plainBranch, plain)), [])
    .check(z.describe("Branches that the agent may not commit, merge or push to, such as `release/*`.")),
  list: z._default(z.array(rule), []).check(z.describe("The rules. See docs/rules.md for their keys.")),
};

type Options = OptionsOf<typeof options>;
type Rule = Options["list"][number];

/** Goes up when the agent loses what it was told. */
const compactions = sessionValue<number>("rules-compactions");

function wordsOf({ rule, problem, origin, output }: Match<Rule>): string {
  if (problem) return `This could not be checked. ${problem}`;
  return `${rule.deny ?? rule.ask ?? rule.remind}\n${output ?? (rule.remind ? "" : origin) ?? ""}`.trimEnd();
}

const isSound = ({ problem, skipped }: Match<Rule>): boolean => !problem && !skipped;

/** The reminders that are due, and for the person, the rules that could not be applied. */
function remarks(
  { sessionId, subagent }: HookEvent,
  matches: Match<Rule>[],
): Record<"context" | "notice", string> {
  const isNews = (text: string): boolean =>
    firstTimeInSession(sessionId, `rule ${compactions.get(sessionId)} ${subagent?.id} ${text}`);
  const reminders = matches
    .filter((match) => match.rule.remind && isSound(match) && (match.rule.repeat || isNews(wordsOf(match))))
    .map(wordsOf);
  const faults = matches.flatMap(
    ({ problem, skipped }) => problem ?? (skipped && isNews(skipped) ? skipped : []),
  );
  return { context: [...new Set(reminders)].join("\n"), notice: faults.join("\n") };
}

function objectionOf(match: Match<Rule>): Objection | undefined {
  return match.rule.remind || match.skipped ? undefined : (match.rule.deny ? deny : ask)(wordsOf(match));
}

/** The strongest decision, with the words of every rule that gives it. */
function joined(objections: Objection[]): Objection | undefined {
  const first = strongest(objections);
  const reasons = objections.filter(({ decision }) => decision === first?.decision).map((it) => it.reason);
  return first && { ...first, reason: [...new Set(reasons)].join("\n") };
}

function branchObjections(analysis: Analysis, { project, options }: Context<Options>): Objection[] {
  return branchChanges(analysis, project, options.protectedBranches).map(({ verb, branch }) =>
    deny(
      `${branch} is a protected branch, and git ${verb} would change it. ` +
        "Work on a branch of your own (`git switch -c <name>`), and push that.",
    ),
  );
}

async function judge(
  { call, subagent }: BeforeCall,
  context: EventContext<Options>,
): Promise<{ matches: Match<Rule>[]; objection?: Objection }> {
  const { project, options } = context;
  if (options.list.length + options.protectedBranches.length === 0) return { matches: [] };
  const analysis = await analysisOf(context);
  const subject = { call, analysis, project, agent: subagent?.type };
  const matches = await confirmed(await matchCall(options.list, subject), context);
  const objections = matches.flatMap((match) => objectionOf(match) ?? []);
  return { matches, objection: joined([...objections, ...branchObjections(analysis, context)]) };
}

export default defineHook({
  name: "rules",
  summary: "Refuses, asks or reminds by your team's rules, and protects branches.",
  stage: "guard",
  options,
  trust: { protectedBranches: "tightens", list: "tightens" },
  on: {
    PreToolUse: {
      async run(event, context) {
        const { matches, objection } = await judge(event, context);
        // A reminder waits for a call that can go ahead.
        if (objection?.decision === "deny" || context.decision === "deny") return objection;
        return { ...objection, ...remarks(event, matches) };
      },
    },
    PreSkillShellCommand: async (event, context) => (await judge(event, context)).objection,
    PostToolBatch: {
      onlyRecords: (_, { options }) => !options.list.some(({ output }) => output),
      async run(event, context) {
        const matches = await matchOutputs(context.options.list, event, context.project);
        return remarks(event, await confirmed(matches, context));
      },
    },
    UserPromptSubmit: {
      timeout: 15,
      async run(event, context) {
        if (!event.fromPerson) return;
        const { project, options } = context;
        const matches = await confirmed(matchPrompt(options.list, event.prompt, project), context);
        const refusal = matches.find((match) => match.rule.deny && isSound(match));
        return refusal ? deny(wordsOf(refusal)) : remarks(event, matches);
      },
    },
    async SubagentStart(event, context) {
      const matches = matchSubagent(context.options.list, event.subagent?.type, context.project);
      return remarks(event, await confirmed(matches, context));
    },
    SessionStart: {
      timeout: 5,
      run({ sessionId, source }) {
        if (source === "compact" || source === "clear")
          compactions.set(sessionId, (compactions.get(sessionId) ?? 0) + 1);
      },
    },
  },
  groupCommands: true,
  commands: {
    explain: {
      summary: "Show which rules a shell command meets, and where each is written. Nothing is run.",
      operands: "<command>",
      example: '"npm install"',
      flags: { powershell: { summary: "Read the command as PowerShell." }, json: { summary: "Print JSON." } },
      async run(context) {
        const { args, flags, project, options, print } = context;
        const shell = flags.powershell ? "powershell" : "bash";
        const input = { command: args[0]! };
        const tool = flags.powershell ? "PowerShell" : "Bash";
        const call: ToolCall = { kind: "shell", shell, ...input, background: false, id: "", tool, input };
        const analysis = await analyse(call, project);
        const matches = await matchCall(options.list, { call, analysis, project });
        const met = [
          ...matches.map((match) => ({
            decision: objectionOf(match)?.decision ?? "remind",
            reason: wordsOf(match) + (match.rule.if ? ` (Only if \`${match.rule.if}\` succeeds.)` : ""),
            place: placeOf(match.rule, project),
          })),
          ...branchObjections(analysis, context).map((each) => ({
            ...each,
            place: '"rules.protectedBranches"',
          })),
        ];
        const text = met
          .map(({ decision, reason, place }) => `${decision}: ${reason}\n  ${place}`)
          .join("\n");
        print(flags.json ? JSON.stringify(met, null, 2) : text || "No rule is met.");
        return met.some(({ decision }) => decision !== "remind") ? 1 : 0;
      },
    },
  },
});
