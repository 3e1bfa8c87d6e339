import { firstTimeInSession, plural } from "hookpack";
import { defineCheck, type Report, type Silencer, workerCommands } from "hookpack/checks";
import type { LintResult } from "hookpack/checks/lint";
import * as z from "zod/mini";

// typescript-eslint has no code for a value whose type is broken. Only its message shows that.
const BROKEN_TYPE = /\berror`? type|\btype `?error\b|type that (?:could not|cannot) be resolved/;

const CONFIG = /(?:(?:es|ox)lint(?:rc|\.config)[.\w]*|biome\.jsonc?|(?:ruff|pyproject)\.toml)$/;
const SILENCERS: Silencer[] = [
  {
    name: "suppression",
    added:
      /(?:\/[/*]|<!--)\s*(?:(?:es|ox)lint-disable|eslint [\w@/-]+: *["']?(?:off|0)|biome-ignore)|#\s*(?:(?:(?:ruff|flake8): *)?(?:noqa|NOQA)|isort: *(?:skip|off))/g,
  },
  {
    name: "loosened config",
    files: CONFIG,
    added:
      /["']?(?<![\w@/-])[\w@/-]+["']?\s*:\s*\[?\s*(?:["'](?:off|allow)["']|off\b|0\s*[,}\n])|"(?:enabled|recommended)"\s*:\s*false/g,
    removed: /["']?(?<![\w@/-])[\w@/-]+["']?\s*:\s*\[?\s*["'](?:error|deny)["']/g,
  },
  {
    name: "loosened config",
    files: CONFIG,
    added:
      /["'](?<=(?:\b(?:ignores?|ignorePatterns|exclude)"?\s*[:=]|globalIgnores\(|per-file-ignores\][^[]*=)\s*\[(?:[^\]]*[,\n])?\s*.)[^"']+.|"!.+?"/g,
    removed: /"(?<=\bselect *= *\[(?:[^\]]*[,\n])?\s*")\w+"/g,
    sparesNewFiles: true,
  },
  { name: "ignored", files: /\.eslintignore$/, added: /^[^#!\s].*/gm },
];

const engine = (): Promise<typeof import("hookpack/checks/lint")> => import("hookpack/checks/lint");

function toReport({ findings, failures }: LintResult, sessionId: string, deferred: RegExp[]): Report {
  return {
    findings: findings.map((finding) => ({
      ...finding,
      // The use of a new name, or an imported file, often arrives with the next edit.
      waitsForGate: deferred.some((rule) => rule.test(finding.code)),
      // No two parsers place a syntax error alike, so its place would not show that it was told already.
      isSideEffect: finding.code === "syntax" || BROKEN_TYPE.test(finding.message),
    })),
    notice: failures
      .map((failure) => `Not linting: ${failure}`)
      .filter((notice) => firstTimeInSession(sessionId, notice))
      .join("\n"),
  };
}

export default defineCheck({
  name: "lint",
  summary:
    "Applies the linter's safe fixes to the agent's lines, and tells it of the new findings that are left.",
  options: {
    budgetMs: z
      ._default(z.int().check(z.gte(0), z.lte(120_000)), 4000)
      .check(z.describe("How long a batch of edits waits for the linter. A slower answer comes later.")),
    fix: z
      ._default(z.boolean(), true)
      .check(z.describe("Whether safe fixes are applied to the agent's lines.")),
  },
  // A project may switch the fixes off, but not back on for a person who has.
  trust: { budgetMs: "harmless", fix: (isOn: boolean) => (isOn ? undefined : "harmless") },
  files:
    /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|css|graphql|gql|pyi?|mdx?|ya?ml|toml)$|\.eslint(?:rc|ignore)$/,
  silencers: SILENCERS,
  heading: (count) => `${plural(count, "new lint finding")}:`,
  warm: async (_, context, folder) => (await engine()).warmUp(context, folder),
  async fix(run, context) {
    if (context.options.fix) await (await engine()).fixChanges(run, context, context.options.budgetMs);
  },
  async run(run, context) {
    const { lintChanges, UNRESOLVED_IMPORT, UNUSED_NAME } = await engine();
    return lintChanges(run, context, {
      budgetMs: context.options.budgetMs,
      toReport: (result) => toReport(result, run.event.sessionId, [UNUSED_NAME, UNRESOLVED_IMPORT]),
    });
  },
  commands: workerCommands(async () => (await engine()).loadService()),
  setup: { problems: async ({ project }) => (await import("hookpack/checks/setup")).lintProblems(project) },
});
