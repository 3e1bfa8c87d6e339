import { displayPath, firstTimeInSession, listSome, plural } from "hookpack";
import {
  type CheckRun,
  defineCheck,
  type Finding,
  installsIn,
  type Silencer,
  workerCommands,
} from "hookpack/checks";
import type { TypeCheckResult } from "hookpack/checks/types";
import * as z from "zod/mini";

const UNUSED_NAME = /^TS(?:6133|6138|6192|6196|6198|6199|6205)$/;

const SILENCERS: Silencer[] = [
  {
    name: "suppression",
    added:
      /\/[/*][/*\s]*@ts-(?:ignore|nocheck|expect-error)|<!--\s*@vue-(?:ignore|skip|expect-error)|#\s*(?:type|pyright|mypy): *ignore/g,
    removed: /\/\/\s*@ts-check/g,
  },
  {
    name: "loosened config",
    files: /[jt]sconfig[^\\/]*\.json$/,
    added:
      /"(?:strict\w*|no(?:Impl|Un|Fall|Prop)\w+|checkJs|exactOptional\w+|useUnknown\w+)"\s*:\s*false|"noCheck"\s*:\s*true/g,
    removed: /"(?:strict\w*|no(?:Impl|Un|Fall|Prop)\w+|checkJs|exactOptional\w+)"\s*:\s*true/g,
  },
  {
    name: "excluded",
    files: /[jt]sconfig[^\\/]*\.json$/,
    added: /"(?<="exclude"\s*:\s*\[(?:[^\]]*,)?\s*")[^"]+"/g,
    sparesNewFiles: true,
  },
  {
    name: "loosened config",
    files: /(?:pyproject\.toml|mypy\.ini|pyrightconfig\.json)$/,
    added:
      /\bignore_errors *= *true|\bdisable_error_code\b|"?\b(?:strict|disallow_\w+|report[A-Z]\w+|typeCheckingMode)"? *[=:] *(?:false|"none"|"off")/gi,
    removed: /^(?:strict|disallow_\w+) *= *true/gim,
  },
];

/** An upgrade, or a path, archive or URL, whose package only the installer knows. */
const UNNAMED = /--upgrade| -U| ["']?[./~]|\.(?:tgz|whl|tar)|:\/\/|\bgithub:/;

/** Such a command may write types where git does not look, as `prisma generate` does in node_modules. */
const GENERATES = /\bprisma +(?:migrate|db)\b|[ :](?:generate|gen|db:\w+)\b|codegen\b/;

/** The packages that a command adds by name. Undefined if it may replace others too. */
function packagesNamed(command: string, installs: RegExpMatchArray[]): string[] | undefined {
  // An earlier part of the line may have changed a manifest.
  const isFirst = /^\s*(?:cd [^;&|]*[;&]*)?$/.test(command.slice(0, installs[0]!.index));
  if (!isFirst || installs.some(([text, adds]) => !adds || UNNAMED.test(text))) return undefined;
  return installs.flatMap(([, , words]) => words!.match(/(?<=[\s"'])@?\w[\w/.-]*/g) ?? []);
}

const engine = (): Promise<typeof import("hookpack/checks/types")> => import("hookpack/checks/types");

function worthTelling({ findings }: TypeCheckResult): Finding[] {
  // Most errors that come with a syntax error follow from it.
  const syntaxErrors = findings.filter(({ isSyntax }) => isSyntax);
  if (syntaxErrors.length > 0) return syntaxErrors;
  // The use of a new name often arrives with the next edit.
  return findings.map((finding) => ({ ...finding, waitsForGate: UNUSED_NAME.test(finding.code) }));
}

/** Says once in a session which files are unchecked, and that generated types may be stale. */
function describeLimits(
  { unchecked, generator }: TypeCheckResult,
  { event, atGate }: CheckRun,
  project: string,
): string {
  const news = unchecked.filter(({ path, why, isGeneral, isSkip }) =>
    firstTimeInSession(
      event.sessionId,
      `typecheck ${isGeneral ? why : path}${isSkip && atGate ? " gate" : ""}`,
    ),
  );
  const lines = [...new Set(news.map(({ why }) => why))].map((why) => {
    const files = news.filter((each) => each.why === why);
    const paths = files.map(({ path }) => displayPath(project, path));
    return `Not type-checked${files[0]!.by ? ` by ${files[0]!.by}` : ""}, because ${why}: ${listSome(paths)}`;
  });
  if (generator && firstTimeInSession(event.sessionId, generator))
    lines.push(`If generated types are out of date, run \`${generator}\`.`);
  return lines.join("\n");
}

export default defineCheck({
  name: "typecheck",
  summary: "Tells the agent of the type errors that it introduced.",
  options: {
    budgetMs: z
      ._default(z.int().check(z.gte(0)), 4000)
      .check(z.describe("How long a batch of edits waits. A slower check reports with the next batch.")),
  },
  trust: { budgetMs: "harmless" },
  files:
    /\.(?:[cm]?[jt]sx?|json|vue|svelte|astro|html|prisma|graphql|gql|proto|pyi?|lockb?)$|(?:pnpm-\w+\.yaml|pyproject\.toml|mypy\.ini|requirements.*\.txt)$/i,
  comesFirst: true,
  silencers: SILENCERS,
  heading: (count, atGate) =>
    `${atGate ? "This session's changes leave " : ""}${plural(count, "new type error")}:`,
  warm: async (event, context, folder) => (await engine()).warmUp(event, context, folder),
  async beforeCommand(command, event, context) {
    const installs = installsIn(command);
    if (installs.length === 0 && !GENERATES.test(command)) return;
    const names = installs.length > 0 ? packagesNamed(command, installs) : [];
    await (await engine()).beforeInstall(names, event, context);
  },
  async run(run, context) {
    const { options, project } = context;
    return (await engine()).checkTypes(run, context, {
      budgetMs: options.budgetMs,
      toReport: (result) => ({
        findings: worthTelling(result),
        remark: describeLimits(result, run, project),
      }),
    });
  },
  commands: workerCommands(async () => (await engine()).loadService()),
  setup: { problems: async ({ project }) => (await import("hookpack/checks/setup")).typeProblems(project) },
});
