/** Commands that print secrets which are kept somewhere other than in the files that they name. */
import { readSmallText } from "../../../system/files.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { toLine } from "../lines.ts";
import { filtered, type SecretText, type Inputs } from "./secret-text.ts";
import { isSecretLine } from "./variables.ts";

/** Tried on a program's arguments. */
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

export function credentialTool({ command: { name }, args }: Inputs): SecretText[] {
  if (!PRINTS_CREDENTIAL[name]?.test(args.join(" "))) return [];
  return [{ name: `the credential store of ${name}`, kind: "program", lines: [toLine("x".repeat(40))] }];
}

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const NO_VALUES =
  "-q --quiet -o --output --services --volumes --networks --images --profiles --hash --no-interpolate";

/** `docker compose config` fills in each `env_file`, and the variables that the Compose file refers to. */
export function compose({ command, args, open }: Inputs): SecretText[] {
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
