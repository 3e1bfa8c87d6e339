import type { BeforeCall } from "../api/events.ts";
import type { AnyHook, EventContext, Hook } from "../api/hook.ts";
import { analysisOf, asBuiltIn } from "../shell/analyse.ts";
import { type Analysis, type Effect, parentsOf, type SimpleCommand } from "../shell/analysis.ts";
import { mayWrite } from "./call-times.ts";
import { expectCommand, expectEdit, recordCalls } from "./provenance-calls.ts";
import { isOwnWork } from "./provenance.ts";

const FORMATS =
  /^(?:black|isort|rustfmt|gofumpt|goimports|gofmt|clang-format|pint|fmt|format|--write|--fix)$/;
const RUNS_PROGRAM = /^(?:(?:node|tsx|python[\d.]*|ruby|php|Rscript|(?:go|cargo|deno|dotnet) run) |\.\/)/;

const BUILDS =
  /^(?:(?:tsc|tsup|esbuild|webpack|rollup|ninja|javac)(?: |$)|make(?: -\S+| all)*$|(?:npm|pnpm|yarn|bun|deno|node|tsx|turbo|nx|next|vite|astro|make|just|cmake|cargo|go|dotnet|gradlew?|mvn|mkdocs|jekyll) (?:\S+ )*(?:\S+\/|--)?(?:build|compile|bundle)(?:[:.]\S+)?(?: |$))/;
const BESIDE_BUILD = /^(?:cd|rm|mkdir|echo|ls|du|wc|head|tail|grep|tee|true|)$/;

/** Whether all that the line makes comes from a build. */
function onlyBuilds({ commands }: Analysis): boolean {
  const builds = ({ name, words }: SimpleCommand): boolean =>
    BUILDS.test([name, ...words.slice(1, 6)].join(" "));
  const wrappers = new Set(commands.map(({ parent }) => parent));
  const makers = commands.filter((each) => !wrappers.has(each) && !BESIDE_BUILD.test(each.name));
  return commands.some(builds) && makers.every((each) => [each, ...parentsOf(each)].some(builds));
}

/** A command that may write files without naming them, in a line that changes none in any other way. */
function runKind({ commands, effects }: Analysis): "formatter" | "program" | "tool" | undefined {
  // Git and editors in place make the person's own files anew.
  const remakes = (effect: Effect): boolean =>
    effect.kind === "delete"
      ? !!effect.risk?.backedUp.length
      : effect.kind === "create"
        ? !!effect.source
        : effect.kind !== "read";
  const changesByGit = ({ name, words }: SimpleCommand): boolean =>
    name === "git" && !/^(?:status|diff|archive|format-patch)$/.test(words[1] ?? "");
  if (effects.some(remakes) || commands.some(changesByGit)) return undefined;
  if (commands.some(({ name, words }) => name !== "grep" && words.some((word) => FORMATS.test(word))))
    return "formatter";
  return commands.some(({ words }) => RUNS_PROGRAM.test(words.slice(0, 3).join(" "))) ? "program" : "tool";
}

async function beforeCall(event: BeforeCall, context: EventContext): Promise<void> {
  const [call] = context.decision === "deny" ? [] : await asBuiltIn(event);
  if (call && "path" in call && call.kind !== "read") return expectEdit({ ...event, call });
  // A command that an MCP tool runs is left out, since no handler runs after it.
  if (!call || event.call.kind !== "shell") return;
  const analysis = await analysisOf(context).catch(() => {});
  if (!analysis) return;
  const kinds = mayWrite(call)
    ? [runKind(analysis) ?? [], onlyBuilds(analysis) ? ("build" as const) : []].flat()
    : [];
  if (kinds.length > 0 || analysis.effects.some(({ kind }) => kind !== "read"))
    await expectCommand(event, analysis, kinds, context);
}

const afterCall = { timeout: 5, background: "follow-up", run: recordCalls } as const;

/** Name this in `uses` to keep the record of which files hold nothing but the session's own work. */
export const provenance: AnyHook = {
  name: "provenance",
  on: {
    PreToolUse: { tools: ["shell", "write", "edit", "notebook", "mcp__*"], run: beforeCall },
    PreSkillShellCommand: beforeCall,
    PostToolUse: { tools: ["shell", "notebook"], ...afterCall },
    PostToolUseFailure: { tools: ["shell"], ...afterCall },
  },
} satisfies Hook;

/** Whether all that would go with these files came from this session. The hook needs `uses: [provenance]`. */
export function areOwnWork(sessionId: string, files: { path: string; replacement?: string }[]): boolean {
  return files.every((file) => isOwnWork(sessionId, file));
}
