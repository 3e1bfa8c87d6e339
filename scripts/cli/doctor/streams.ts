/** What a hook reads and prints: input that is used up, and words that reach nobody. */
import { names } from "../../../hooks/lib/shell/words.ts";
import { PLAIN_TEXT_EVENTS } from "../client/names.ts";
import type { DiagnosisInText, HookText } from "./command-text.ts";
import type { Diagnosis } from "./finding.ts";

// A print that is captured, piped or sent to a file does not match.
const SHELL_PRINT =
  /\b(?=echo|printf|cat)(?<![(`] ?|\$\([^\n)]{0,300})(?:(?:echo|printf) (?:"[^"]*"|'[^'\n]*'|\$\{[^}\n]*\}|(?!\$\{)[^\n;|&>"'`)}])*(?:>&2|(?=[;}]|&&|\|\||["']?$))|cat (?:>&2 )?<<-? ?["']?(\w+)["']?(?: >&2)?$[^]*?^\s*\1$)/gm;
const CODE_PRINT = /\b(?:print|console\.\w+|std(?:out|err)\.write)\(\s*.*(?:\s+file=.*)?/g;
/** Bounds the time, since judging one print scans the whole text. */
const MAX_PRINTS = 500;
const STDERR = />&2|stderr|console\.(error|warn)/;
const SHELL_EXIT = /\bexit +([\d$"][^\s;)}']*)/g;
const CODE_EXIT = /(?:\b(?:exit|SystemExit)\(|\bexitCode\s*=\s*)(?!main\()(\w+)|\breturn ([012]);?$/gm;
const ANSWERS = /additionalContext|systemMessage|hookSpecificOutput|\bdecision\b|["']continue["']/;
/** Words in JSON that is written out, under a key that the client does not read, as in `{"feedback":"Fix it"}`. */
const STRAY_WORDS =
  /^(?![^]*(?:[rR]eason|[dD]ecision|Context|systemMessage|Sequence|Specific))(?:(?:echo|printf) ["']|cat .*\n\s*)\{[^{]*"\w+": ?"[^"]* /;
const DEFINES_FUNCTION = /\w ?\(\) ?\{|\bfunction |^\s*def |=>/m;

const REFUSAL =
  /\b(?<!not |non-)(block(ed|ing)?|denied|forbidden|not allowed|refus\w+|rejected)\b|⛔|🚫|🛑/iu;
const ADVICE =
  /\b(warn(ing)?|remind\w*|remember|consider|suggest\w*|tip|please|forget|make sure|must|should|do not|never|(?<!no |0 )(warnings|errors?|issues|violations?)|failed|detected)\b(?![\w-]*\.\w)|⚠|💡|📝|❌/iu;
/** The hook's own trouble or progress is for the person who debugs it. */
const OWN_TROUBLE =
  /not (found|installed|available|set)|missing|skip|usage|pars(e|ing)|invalid json|failed to|could not|unable to|is required|debug|logged|\bno \w+ (\w+ )?(detected|found)|✅|✓/i;
const IN_HANDLER = /\b(except|catch)\b.*\n?.*\n?.*\n?.*$/;

const CAN_REFUSE = names("PreToolUse PermissionRequest UserPromptSubmit");
const HEARS_EXIT_2 = names("PreToolUse PostToolUse PostToolUseFailure Stop SubagentStop");
const AFTER_WORK = names("PostToolUse PostToolBatch Stop SubagentStop");
const HEARD = [...PLAIN_TEXT_EVENTS, ...CAN_REFUSE, ...HEARS_EXIT_2, ...AFTER_WORK, "SubagentStart"];

const CHECKER =
  /(?<=(^|[;&|(]|\b(npx|bunx|pnpm|yarn|exec|run|then|xargs)) *|^(\.\/)?bin\/)(tsc|[a-z-]{1,20}lint|mypy|pyright|pytest|rubocop|ruff check|go (vet|test)|cargo (check|clippy|test)|(npm|pnpm|yarn|bun) (run )?(typecheck|lint|test))(?![\w./:=|)-])/m;
/** The checker is run for what it writes, or its own exit code may be 2. */
const CHECKER_IS_USED =
  /--fix|--write|auto-?correct| -[aAF]\b|--outDir|--build|>&2|stderr|(?<!2)>>? *(?!&|\/dev\/null)\S/;

const SHELL_READ =
  /(?<=\$\( ?|^(?<!\n)|; |&& )(?:cat|jq(?: -\w+)* (?:'[^']*'|"[^"]*"|\.[\w.]*))(?: 2>\S+?)?(?= ?[)|;]| > |$)/gm;
const CODE_READ = /json\.load\(sys\.stdin\)|sys\.stdin\.read\(\)|readFileSync\(0\b/g;

const NEVER_SEEN = "The model never sees it.";
const RETURN_IT = "Return it as additionalContext, or as systemMessage if it is for the person.";
const EXIT_1 = {
  problem: "It refuses with exit code 1.",
  consequence: "That counts as a failed hook, and the call goes ahead.",
  fix: "Exit with 2, with the reason on standard error.",
};

/** A script's text is in one language. A command is shell, and may hold code. */
function matchesOf({ text, isScript, isShell }: HookText, shell: RegExp, code: RegExp): RegExpExecArray[] {
  const patterns = isScript ? [isShell ? shell : code] : [shell, code];
  return patterns.flatMap((each) => [...text.matchAll(each)]).sort((a, b) => a.index - b.index);
}

/** Follows each message to the exit that comes next, which decides who is shown it. */
export function lostMessages(hook: HookText): DiagnosisInText[] {
  const { text, command, isShared, isPartial } = hook;
  const { event } = hook.wired;
  if (isShared || !HEARD.includes(event) || hook.failureBlocks) return [];
  const exits = matchesOf(hook, SHELL_EXIT, CODE_EXIT)
    .filter(([, code]) => code !== undefined || text.includes("exit(main("))
    .map(({ index, 1: code, 2: returned }) => ({ index, code: code ?? returned }));
  const signals = exits.filter(({ code }) => code !== "0" && code !== "1");
  const answers = ANSWERS.test(text) || (hook.isScript && /\bexit 2/.test(command));
  const isMute = !answers && !isPartial && signals.length === 0;
  const prints = matchesOf(hook, SHELL_PRINT, CODE_PRINT).slice(0, MAX_PRINTS);

  const judge = ({ index: offset, 0: words }: RegExpExecArray): Diagnosis | false => {
    const toStderr = STDERR.test(words);
    const refuses = REFUSAL.test(words);
    const isOwnTrouble = OWN_TROUBLE.test(words) || IN_HANDLER.test(text.slice(0, offset).slice(-300));
    const next = exits.find(({ index }) => index > offset);
    const between = text.slice(offset + words.length, next?.index);
    // Past the end of a branch or a function, that exit may belong to something else.
    const exit = /\b(fi|else|elif|done|def)\b|;;|^\s*\}/m.test(between) ? undefined : next?.code;
    if (exit === "2")
      return (
        HEARS_EXIT_2.includes(event) &&
        !answers &&
        !STDERR.test(text + command) && {
          problem: "It exits with 2, but prints its reason to standard output.",
          consequence: 'The model is told only "No stderr output".',
          fix: "Print the reason to standard error.",
        }
      );
    const isData = /json\.dumps|JSON\.stringify/.test(words) && isMute && !PLAIN_TEXT_EVENTS.includes(event);
    // What a function prints may be captured by its caller.
    const isStray = STRAY_WORDS.test(words) && !DEFINES_FUNCTION.test(text);
    if ((isData || isStray) && !toStderr) {
      const problem = `It prints JSON with no field ${isStray ? "for its words " : ""}that the client knows.`;
      const severity = isStray && (refuses || ADVICE.test(words)) ? "fault" : "note";
      return { problem, consequence: NEVER_SEEN, fix: RETURN_IT, severity };
    }
    if (answers || (!refuses && (isOwnTrouble || !ADVICE.test(words)))) return false;
    if (exit === "1") {
      if (CAN_REFUSE.includes(event)) return (refuses || signals.length === 0) && EXIT_1;
      const problem = "It reports with exit code 1.";
      return AFTER_WORK.includes(event) && { ...EXIT_1, problem, consequence: NEVER_SEEN };
    }
    const isLastWord =
      !isPartial && !DEFINES_FUNCTION.test(text) && signals.every(({ index }) => index < offset);
    if (!isMute && !isLastWord && exit !== "0") return false;
    if (!PLAIN_TEXT_EVENTS.includes(event))
      return {
        problem: `It prints a message without exit code 2, and ${event} passes no such text on.`,
        consequence: NEVER_SEEN,
        fix: RETURN_IT,
      };
    const problem = "It prints a message to standard error without exit code 2.";
    return toStderr && { problem, consequence: NEVER_SEEN, fix: "Print it to standard output." };
  };

  const lost = prints.flatMap((print) => {
    const diagnosis = judge(print);
    return diagnosis ? { ...diagnosis, offset: print.index } : [];
  });
  if (lost.length > 0 || !isMute)
    return lost.filter((each) => each === lost.find(({ problem }) => problem === each.problem));
  const test = CAN_REFUSE.includes(event) ? text.search(/\bgrep [^\n;]{0,300}&& exit 1\b/) : -1;
  if (test >= 0) return [{ ...EXIT_1, offset: test }];
  const offset = AFTER_WORK.includes(event) && !CHECKER_IS_USED.test(text) ? text.search(CHECKER) : -1;
  const problem = "The checker's report goes to standard output.";
  return offset < 0 ? [] : [{ offset, problem, consequence: NEVER_SEEN, fix: RETURN_IT }];
}

export function missingWorktreePath(hook: HookText): DiagnosisInText[] {
  const { text, wired, isScript, isPartial } = hook;
  if (wired.event !== "WorktreeCreate" || isPartial) return [];
  // Another program may print it.
  const handsOver =
    /\.(sh|py|[cm]?[jt]s)\b|\bexec\b|(?<!\$\()\b(pwd|realpath|mktemp|jq|tee)\b|worktreePath/.test(text) ||
    (!isScript && !/^(true|git|cp|mkdir|ln|cd|echo|touch|npm|pnpm|yarn)\b/.test(text));
  if (handsOver || matchesOf(hook, SHELL_PRINT, CODE_PRINT).some(([words]) => !STDERR.test(words))) return [];
  const problem =
    "It prints no path, but a WorktreeCreate hook takes the place of the client's own git worktree.";
  const fix = "Make the worktree in the hook, and print its absolute path.";
  return [{ offset: 0, problem, consequence: "No worktree can be made.", fix }];
}

export function secondRead(hook: HookText): DiagnosisInText[] {
  const { text, isScript } = hook;
  const [first, second] = isScript ? matchesOf(hook, SHELL_READ, CODE_READ) : text.matchAll(SHELL_READ);
  if (!first || !second) return [];
  const lines = text.slice(text.lastIndexOf("\n", first.index) + 1, second.index + 1).split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  // The two may be alternatives, or the second in a function that is given other input.
  const isApart =
    indents.some((indent) => indent < indents[0]!) ||
    DEFINES_FUNCTION.test(lines.join("\n")) ||
    /\b(else|elif)\b|;;|\| *while|\|\| *\w*=?\$?\(?.$/.test(text.slice(first.index, second.index + 1));
  if (isApart) return [];
  const problem = "It reads standard input a second time.";
  const consequence = "The first read has used it up, so this one gets nothing.";
  return [{ offset: second.index, problem, consequence, fix: "Read it once into a variable." }];
}
