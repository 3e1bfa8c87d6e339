/** Which secrets each program prints. */
import { isTracked, repositoryRoot } from "../../../project/repository.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { gitLine } from "../../../shell/git-line.ts";
import { readSmallText } from "../../../system/files.ts";
import { git as runGit } from "../../../system/git.ts";
import { isInside, resolveFrom } from "../../../system/paths.ts";
import { MIN_SECRET_LENGTH, toLine } from "../lines.ts";
import { oneLiner } from "./one-liners.ts";
import { type PrinterKind, printerKind, TERMINAL } from "./programs.ts";
import { gitGrep, grep, ripgrep } from "./searchers.ts";
import { awk, cut, filtered, type Inputs, type SecretText, sed } from "./secret-text.ts";
import { dotenv, echo, environment, inHeredoc, isSecretLine } from "./variables.ts";

/** The arguments with which a program prints a secret that it keeps itself. */
const PRINTS_CREDENTIAL: Record<string, RegExp> = {
  gh: /^auth (?:token|status .*(?:-t|--show-token))/,
  git: /^credential fill/,
  gcloud: /print-(?:access|identity)-token|secrets versions access(?!.* --out-file)/,
  aws: /configure (?:export-credentials|get \S*(?:secret|token))|get-secret-value|get-login-password/,
  az: /^(?:account get-access-token|keyvault secret show)/,
  security: /^find-\w+-password.* -[wg]/,
  kubectl: /config view.* --(?:raw|flatten)|get secrets?\b.* (?:-o|--output)[ =]?(?:yaml|json\b|\S*\.data)/,
  heroku: /^auth:token/,
  op: /^read(?!.* (?:-o|--out-file))/,
  sops: /(?:^| )(?:-d|--decrypt|decrypt) (?!.*(?:-i|--in-place|--output)(?: |$))/,
  vault: /^(?:kv get|print token)/,
  rails: /^(?:credentials|encrypted):(?:show|fetch)/,
};

function credentialTool({ command: { name }, args }: Inputs): SecretText[] {
  if (!PRINTS_CREDENTIAL[name]?.test(args.join(" "))) return [];
  return [{ name: `the credential store of ${name}`, kind: "program", lines: [toLine("x".repeat(40))] }];
}

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const NO_VALUES =
  "-q --quiet -o --output --services --volumes --networks --images --profiles --hash --no-interpolate";

/** `docker compose config` fills in each `env_file`, and the variables that the Compose file refers to. */
function compose({ command, args, open }: Inputs): SecretText[] {
  const { operands, has, values } = parseArguments(args, { valued: "-f --file --env-file -p --profile" });
  const [tool, verb] = command.name.endsWith("compose") ? ["compose", ...operands] : operands;
  if (tool !== "compose" || verb !== "config" || has(NO_VALUES)) return [];
  const text = (has("-f --file") ? values("-f --file") : COMPOSE_FILES)
    .map((file) => readSmallText(resolveFrom(command.cwd, file)))
    .join("\n");
  const included = text.includes("env_file")
    ? open(text.match(/(?<=[\s["'])[\w./-]*\.env[\w.-]*/g) ?? [])
    : [];
  const referred = filtered(open(has("--env-file") ? values("--env-file") : [".env"]), (lines) =>
    lines.filter(({ name }) => text.includes(`$${name}`) || text.includes(`\${${name}`)),
  );
  return filtered([...included, ...referred], (lines) => lines.filter(isSecretLine)).map((secret) => ({
    ...secret,
    kind: "compose file",
    incidental: true,
  }));
}

type Printer = (inputs: Inputs) => SecretText[] | Promise<SecretText[]>;

function whole(inputs: Inputs): SecretText[] {
  const { command, args, input, open } = inputs;
  if (command.name === "sort" && args.includes("-o")) return [];
  return [...input, ...inHeredoc(inputs), ...open(parseArguments(args, { valued: "--exclude" }).operands)];
}

function compressor(inputs: Inputs): SecretText[] {
  const { operands, has } = parseArguments(inputs.args);
  return has("-c --stdout") || operands.length === 0 ? whole(inputs) : [];
}

/** An archive on standard output holds the files that are named for it. */
function archiver({ command, args: [first = "", ...rest], input, open }: Inputs): SecretText[] {
  if (command.name === "zip") return [first, ...rest].includes("-") ? open(rest) : [];
  const { operands, has, value } = parseArguments([first.replace(/^(?!-)/, "-"), ...rest], {
    valued: "-f -C --file --exclude",
  });
  if (!has("-c --create")) return has("-O --to-stdout") ? input : [];
  return (value("-f --file") ?? "-") === "-" ? open(operands) : [];
}

function headOrTail(inputs: Inputs): SecretText[] {
  const [, option, count] = /^-([nc]?) ?(\d+)(?: [^-]|$)/.exec(inputs.args.join(" ")) ?? [];
  if (option === "c") return Number(count) < MIN_SECRET_LENGTH ? [] : whole(inputs);
  return count && inputs.command.name === "head"
    ? filtered(whole(inputs), (lines) => lines.slice(0, Number(count)).filter(({ value }) => value))
    : whole(inputs);
}

function jq({ args, input, open }: Inputs): SecretText[] {
  const { operands } = parseArguments(args);
  const filter = operands.find((word) => word !== "e" && word !== "eval") ?? ".";
  const isHarmless =
    /(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|has\(.*\))\s*$|\.(?:project_id|client_email|type|name|version|serial)$/;
  return isHarmless.test(filter) || args.includes("-i") ? [] : [...input, ...open(operands)];
}

function xargs({ args, open }: Inputs): SecretText[] {
  const { operands, value } = parseArguments(args, { valued: "-a -n -d -I -L -P", ordered: true });
  const [program = "echo"] = operands;
  return program === "echo" || program === "printf" ? open([value("-a --arg-file") ?? "-"]) : [];
}

function dd({ args, input, open }: Inputs): SecretText[] {
  if (args.some((word) => word.startsWith("of="))) return [];
  return [...input, ...open(args.filter((word) => word.startsWith("if=")).map((word) => word.slice(3)))];
}

function openssl({ args, input, open }: Inputs): SecretText[] {
  const { value, has } = parseArguments(args, { valued: "-in -out", singleDash: true });
  const isSilent = has("-out -pubout -pubin") || (has("-noout") && !has("-text"));
  if (isSilent || !/^(?:rsa|ec|pkey|pkcs8|base64|enc)$/.test(args[0] ?? "")) return [];
  return has("-in") ? open([value("-in") ?? ""]) : input;
}

async function git(inputs: Inputs): Promise<SecretText[]> {
  const { verb, args, folder, operands, has } = gitLine(inputs.command);
  const open = (words: string[]): SecretText[] =>
    inputs.open(words.map((word) => (word.startsWith("/") ? word : `${folder}/${word}`)));
  if (verb === "credential") return credentialTool(inputs);
  if (verb === "grep") return gitGrep({ ...inputs, args, open }, folder);
  const summarises = has(
    "--stat --numstat --shortstat --name-only --name-status --quiet -s --no-patch -e -t",
  );
  const shows =
    verb === "log"
      ? has("-p -u --patch")
      : ["show", "diff", "blame", "cat-file"].includes(verb) && !summarises;
  const paths = operands.filter((word) => !/^:[!^(]/.test(word)).map((word) => word.replace(/^[^:]*:/, ""));
  // Given a path outside the repository, a diff compares plain files.
  const root = verb === "diff" && !has("--no-index") && repositoryRoot(folder);
  const isPlainDiff = !!root && paths.every((word) => isInside(root, resolveFrom(folder, word)));
  // Otherwise it leaves out a file that git does not track, unless a revision that it is given may have it.
  const isLeftOut = (path: string): boolean =>
    isPlainDiff &&
    !isTracked(path) &&
    (operands.length === 1 || runGit(folder, ["rev-list", "--all", "--reflog", "-1", "--", path]) === "");
  return shows
    ? open(paths.filter((word) => open([word]).length > 0 && !isLeftOut(resolveFrom(folder, word))))
    : [];
}

const PRINTERS: Record<PrinterKind, Printer> = {
  whole,
  compressor,
  archiver,
  passOn: ({ input }) => input,
  headOrTail,
  diff: (inputs) => (parseArguments(inputs.args).has("-q --brief") ? [] : whole(inputs)),
  cut,
  awk,
  sed,
  jq,
  xargs,
  dd,
  cp: ({ args, open }) => (TERMINAL.test(args.at(-1) ?? "") ? open(args) : []),
  openssl,
  git,
  grep,
  ripgrep,
  oneLiner,
  echo,
  dotenv,
  environment,
  credentialTool,
  compose,
};

export function printerOf(name: string): Printer | undefined {
  // `$(< file)` is a command with no name.
  if (name === "") return ({ command, input }) => (command.stdout.to === "captured" ? input : []);
  const kind = printerKind(name);
  return kind && PRINTERS[kind];
}
