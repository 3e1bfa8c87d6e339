/** A program that has no handler may start one that has, name its output, or say in its subcommand that it destroys. */
import { basename } from "node:path";
import { parentsOf } from "../analysis.ts";
import type { Call } from "../call.ts";
import { names } from "../words.ts";

/** Their arguments are text, or the names of files, tests, packages or processes. */
const ONLY_NAMES = names(`man tldr info help type whereis whatis apropos alias hash history less more bat wc
  diff cmp stat file du tree jq ag ack say logger cowsay figlet banner notify-send print write wall mail
  code vi vim nvim nano emacs open claude codex gemini aider llm ollama shellcheck shfmt prettier eslint tsc
  pytest unittest jest vitest mocha playwright rspec phpunit go ps pgrep pkill killall pidof lsof pm2 systemctl
  apt apt-get apt-cache aptitude dpkg apk dnf yum pacman zypper brew port snap pkg choco scoop winget pip pip3
  nvm pyenv ip route ufw defaults simctl stack coverage Remove-Migration`);
/** What follows one of these is a command. */
const STARTS_COMMAND = /^(?:--|-c|--command|--cmd|(?:--)?(?:run|exec)|x|ssh|shell)$/;
const RUNS_TEXT = /exec|watch|^entr$/;
/** Programs whose names are more often another program's subcommand. */
const COMMON_WORDS = names(`install env del truncate touch patch script watch time at batch console migrate
  render http https zip tar date security kind bundle ed ex k r`);
/** One test spares most commands the loading of `verbs.ts`. */
const WORTH_JUDGING =
  /del|destroy|purge|drop|wipe|erase|truncate|terminate|nuke|tear|unpublish|rm\b|remove|reset|clea[rn]|flush|prune|empty|unset|fresh|revert|discard|yank|restore|uninstall|sql|update /i;
const OUTPUT_OPTION = /^(?:-o|--?(?:key)?out(?:put)?(?:-?file)?)$/i;
const FOLDER_OPTION = /^(?:-[do]|--(?:out(?:put)?|dest(?:ination)?|dist|site)(?:-?(?:dir|path))?)$/i;
/** An option says so, or the builder does it unasked. Vite does not for a folder outside its root. */
const EMPTIES_OUTPUT =
  / --(?:(?:output-)?clean|(?:empty|clean|delete)-?(?:out|dest)\S*)(?: |$)|^(?:astro|docusaurus|jekyll|mkdocs|ng|storybook|vitepress|vite(?!.* \.\.\/)) build/i;
const KEEPS_OUTPUT = / --(?:help|dry-?run|dirty|no-(?:empty|clean|delete)|(?:empty|clean|delete)\S* false)/;
/** Beside a bare `--clean`, most programs mean something else by `-d`, such as a database or a source folder. */
const MAY_NOT_BE_OUTPUT = /^(?!tsup|tsdown|mkdocs)(?=.* -d ).* --clean(?: |$)/;
/** A task often has its folder's name, as in `npm run docs`. */
const BEFORE_TASK = /^(?:run|pnpm|yarn|bun|make|just|-s|--silent)$/;
const MAX_LEADING_WORDS = 16;

/** Follows the first command among the arguments. Returns how many words stand before it. */
function followCommand(call: Call, hasHandler: (name: string) => boolean): number {
  const { args } = call;
  for (const [index, word] of args.slice(0, MAX_LEADING_WORDS).entries()) {
    const isAnnounced = STARTS_COMMAND.test(args[index - 1] ?? "");
    // Nix calls a program `nixpkgs#git`.
    const [program = "", ...line] = names(word.replace(/^nixpkgs#/, ""));
    const isCommand =
      isAnnounced || (line.length > 0 && RUNS_TEXT.test(call.command.name))
        ? hasHandler(basename(program)) ||
          /^cd$|\.sh$/.test(program) ||
          (args[index - 1] === "--" && args.slice(0, index - 1).some((each) => STARTS_COMMAND.test(each)))
        : index < args.length - 1 && !COMMON_WORDS.includes(word) && hasHandler(word);
    if (!isCommand || word.startsWith("-")) continue;
    if (line.length > 0) call.script(word);
    else call.run([program, ...args.slice(index + (args[index + 1] === "--" && program !== word ? 2 : 1))]);
    // In `tool volume rm data`, rm may well be the tool's own word.
    return word === "rm" ? index + 1 : index;
  }
  return args.length;
}

/** Deletes all in the folder that is not `kept`. */
export function emptyFolder(call: Call, folder: string, kept?: string): void {
  for (const { name } of call.list(folder)) {
    if (name !== kept) call.affect("delete", `${folder}/${name}`, { recursive: true });
  }
}

/** A folder that one of the project's scripts builds into holds only output, so the command line has to name it. */
function emptiesOutput(call: Call, words: string[]): void {
  const { command } = call;
  const folder = words.findLast((_, index) => FOLDER_OPTION.test(words[index - 1] ?? ""));
  const line = [command.name, ...words].join(" ");
  if (!folder || !EMPTIES_OUTPUT.test(line) || KEEPS_OUTPUT.test(line) || MAY_NOT_BE_OUTPUT.test(line))
    return;
  const typed = parentsOf(command).find(({ script }) => !script);
  const isTyped = typed?.words.some(
    (word, index, all) => word.endsWith(folder) && !BEFORE_TASK.test(all[index - 1] ?? ""),
  );
  if (!command.script || isTyped) emptyFolder(call, folder, ".git");
}

/** A file that is given as input too is changed in place, and one that says it is generated is only made anew. */
function writesOutput(call: Call, words: string[]): void {
  for (const [index, word] of words.entries()) {
    if (!OUTPUT_OPTION.test(words[index - 1] ?? "") || word.includes("=")) continue;
    const kind = call.kindOf(word);
    if (kind ? kind !== "file" : !/\.[a-z]\w*$/.test(word)) continue;
    const isEdit =
      words.indexOf(word) !== words.lastIndexOf(word) ||
      /generated/i.test(call.readFile(word)?.slice(0, 300) ?? "");
    call.affect(isEdit ? "edit" : "overwrite", word);
  }
}

/** Leaves in `call.args` the words that are the program's own. Returns whether they may say that it destroys. */
export function followUnknown(call: Call, hasHandler: (name: string) => boolean): boolean {
  if (ONLY_NAMES.includes(call.command.name)) return false;
  call.args.splice(followCommand(call, hasHandler));
  const words = call.args.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  writesOutput(call, words);
  emptiesOutput(call, words);
  return [call.command.name, ...call.args].some((word) => WORTH_JUDGING.test(word));
}
