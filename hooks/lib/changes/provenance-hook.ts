import type { AfterCall, BeforeCall } from "../api/events.ts";
import type { AnyHook, EventContext, Hook } from "../api/hook.ts";
import { analysisOf, asBuiltIn } from "../shell/analyse.ts";
import { type Analysis, parentsOf, type SimpleCommand } from "../shell/analysis.ts";
import { mayWrite } from "./call-times.ts";
import type { Rewrites } from "./provenance.ts";

const FORMATS =
  /^(?:black|isort|rustfmt|gofumpt|goimports|gofmt|clang-format|pint|fmt|format|--write|--fix)$/;
const UPDATES =
  /^(?:-u|i|add|get|tidy|version|(?:un)?install|(?:\S*[:-])?(?:up[dg]\w+|\w*gen|generate|migrate)\b.*)$/;
/** These put into the working tree only what a commit has. A stash may be the person's. */
const FROM_COMMIT = /^git (?!.*stash)(?:checkout \S+ --|restore (?:-s|--source)|cherry-pick|revert)/;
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
function runOf({ commands, effects }: Analysis): { kind?: "program" | "tool"; rewrites?: Rewrites } {
  const isFromCommit = ({ words }: SimpleCommand): boolean => FROM_COMMIT.test(words.join(" "));
  const says = (verb: RegExp): boolean =>
    commands.some(({ name, words }) => name !== "grep" && words.some((word) => verb.test(word)));
  // Git and editors in place make the person's own files anew.
  const remakers = [
    ...effects.flatMap((each) =>
      each.kind === "read" ||
      (each.kind === "delete" && !each.risk?.backedUp.length) ||
      (each.kind === "create" && !each.source)
        ? []
        : each.command,
    ),
    ...commands.filter(
      ({ name, words }) => name === "git" && !/^(?:status|diff|archive|format-patch)$/.test(words[1] ?? ""),
    ),
  ];
  if (remakers.length > 0) return remakers.every(isFromCommit) ? { rewrites: "some" } : {};
  if (says(FORMATS)) return { rewrites: "all" };
  const isProgram = commands.some(({ words }) => RUNS_PROGRAM.test(words.slice(0, 3).join(" ")));
  return { kind: isProgram ? "program" : "tool", rewrites: says(UPDATES) ? "some" : undefined };
}

async function beforeCall(event: BeforeCall, context: EventContext): Promise<void> {
  const [call] = context.decision === "deny" ? [] : await asBuiltIn(event);
  // Only an MCP tool's writes count: for anything else its end would have to be seen.
  if (call && "path" in call && call.kind !== "read")
    return (await import("./provenance.ts")).expectEdit({ ...event, call });
  if (!call || event.call.kind !== "shell") return;
  const analysis = await analysisOf(context).catch(() => {});
  if (analysis?.effects.some(({ kind }) => kind !== "read"))
    await (await import("./provenance.ts")).expectShellWrites(event, analysis, context);
  if (!analysis || !mayWrite(call)) return;
  const { kind, rewrites } = runOf(analysis);
  const kinds = [kind ?? [], onlyBuilds(analysis) ? ("build" as const) : []].flat();
  if (rewrites || kinds.length > 0)
    (await import("./provenance.ts")).expectRun(event, kinds, analysis, rewrites);
}

async function afterCall(event: AfterCall): Promise<void> {
  (await import("./provenance.ts")).recordWrites(event);
}

/** Name this in `uses` to keep the record of which files hold nothing but the session's own work. */
export const provenance: AnyHook = {
  name: "provenance",
  on: {
    PreToolUse: { tools: ["shell", "write", "edit", "notebook", "mcp__*"], run: beforeCall },
    PreSkillShellCommand: beforeCall,
    PostToolUse: { tools: ["shell", "notebook"], timeout: 5, background: "follow-up", run: afterCall },
    PostToolUseFailure: { tools: ["shell"], timeout: 5, background: "follow-up", run: afterCall },
  },
} satisfies Hook;

/** Whether all that would go with these files came from this session. The hook needs `uses: [provenance]`. */
export async function areOwnWork(
  sessionId: string,
  files: { path: string; replacement?: string }[],
): Promise<boolean> {
  const { isOwnWork } = await import("./provenance.ts");
  return files.every((file) => isOwnWork(sessionId, file));
}
