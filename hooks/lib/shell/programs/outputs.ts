/** Tools that write where an option tells them to, or that change their operands in place. */
import type { Handler, Handlers } from "../call.ts";
import { UNKNOWN } from "../words.ts";
import { applyAgentPatch, applyPatch } from "./patches.ts";
import { emptyFolder } from "./unknown.ts";

function writesTo(options: string): Handler {
  return (call) => {
    const files = call.parse(options).values(options);
    for (const file of files) if (file !== "-") call.affect("overwrite", file);
  };
}

/** A dump with DROP TABLE statements, as `drops` tells, empties any database that it is piped into. */
function dumps(options: string, drops: (args: string[]) => boolean): Handler {
  return (call) => {
    writesTo(options)(call);
    call.print(drops(call.args) ? `DROP TABLE ${UNKNOWN};\n` : UNKNOWN);
  };
}

const yq: Handler = (call) => {
  const args = call.parse("-o -p -I --output-format --input-format");
  const files = args.operands.slice(/^(?:e|ea|eval|eval-all)$/.test(args.operands[0] ?? "") ? 2 : 1);
  if (args.has("-i --inplace --in-place") && files[0]) call.affect("edit", files[0]);
};

const sd: Handler = (call) => {
  const args = call.parse("-f --flags -n --max-replacements");
  if (!args.has("-p --preview")) for (const file of args.operands.slice(2)) call.affect("edit", file);
};

const sshKeygen: Handler = (call) => {
  // ssh-keygen asks before it replaces a key, so it overwrites one only if an answer is piped in.
  if (call.input() !== undefined && !call.args.some((word) => /^-[lyFRH]/.test(word))) writesTo("-f")(call);
};

const fallocate: Handler = (call) => {
  const args = call.parse("-l --length -o --offset");
  const erases = args.has("-p --punch-hole -z --zero-range -c --collapse-range");
  for (const file of args.operands) call.affect(erases ? "overwrite" : "edit", file);
};

/** A tool that sets up a folder, and with `option` first deletes all in it that is not `kept`. */
function empties(option: string, valued: string, kept?: string): Handler {
  return (call) => {
    const { operands, has } = call.parse(valued);
    const [folder] = operands;
    if (folder && has(option)) emptyFolder(call, folder, kept);
  };
}

const expo: Handler = (call) => {
  const { operands, has, value } = call.parse("-p --platform --template --skip-dependency-update");
  const [verb, project = "."] = operands;
  if (verb !== "prebuild" || !has("--clean") || has("-h --help")) return;
  for (const platform of value("-p --platform")?.match(/android|ios/g) ?? ["android", "ios"])
    emptyFolder(call, `${project}/${platform}`);
};

/** Which files a template has is not known, so any near the top of the folder may be replaced. */
const degit: Handler = (call) => {
  const { operands, has } = call.parse("-m --mode");
  const [, folder = "."] = operands;
  if (has("-f --force"))
    for (const name of [UNKNOWN, `${UNKNOWN}/${UNKNOWN}`]) call.affect("overwrite", `${folder}/${name}`);
};

export default {
  "pg_dump pg_dumpall": dumps("-f --file", (args) => args.some((word) => /^(?:-c|--clean)$/.test(word))),
  "mysqldump mariadb-dump": dumps(
    "-r --result-file",
    (args) => !args.some((word) => /^(?:-t|--no-create-info|--skip-add-drop-table)$/.test(word)),
  ),
  "ssh-keygen": sshKeygen,
  "create-vite": empties("--overwrite", "-t --template", ".git"),
  "venv virtualenv": empties("--clear", "-p --python --prompt"),
  expo,
  "degit tiged": degit,
  fallocate,
  dd(call) {
    const operand = (name: string): string | undefined =>
      call.args.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
    const [input, output] = [operand("if"), operand("of")];
    if (input !== undefined) call.affect("read", input);
    if (output === undefined) return;
    const appends = operand("oflag")?.includes("append") && operand("conv")?.includes("notrunc");
    call.affect(appends ? "append" : "overwrite", output, {
      text: /^\/dev\/(null|zero|u?random)$/.test(input ?? "") ? "" : undefined,
    });
  },
  "apply_patch applypatch": applyAgentPatch,
  patch(call) {
    const { operands, has, value } = call.parse("-p -i -d -o --input --directory");
    if (has("--dry-run")) return;
    if (has("-R --reverse") && call.command.stdin?.from?.some(({ name }) => name === "git"))
      return call.run(["git", "apply", "-R"]);
    const target = value("-o") ?? operands[0];
    if (target !== undefined) call.affect("edit", target);
    else applyPatch(call, value("-i --input"), value("-d --directory") ?? ".", Number(value("-p") ?? 0));
  },
  yq,
  sd,
} satisfies Handlers;
