import { styleText } from "node:util";
import type { CommandContext, Context } from "../api/hook.ts";
import { displayPath, isInside } from "../system/paths.ts";
import type { Objection } from "../api/outcomes.ts";
import { analyse } from "../shell/analyse.ts";
import type { Analysis, Effect } from "../shell/analysis.ts";
import { isKnown, showWord } from "../shell/words.ts";
import { columns, truncate, wrap } from "../system/text.ts";
import { classify } from "./classify/classify.ts";
import type { Finding } from "./classify/finding.ts";
import type { LossOptions } from "./classify/survey.ts";

/** A guard's own decision and wording. */
export interface Policy<Options> {
  judge: (
    analysis: Analysis,
    findings: Finding[],
    context: Context<Options>,
  ) => Promise<Objection | undefined>;
  listLosses: (findings: Finding[], project: string) => { what: string }[];
}

/** As `--json` prints it. */
interface Explanation {
  verdict: keyof typeof COLOURS;
  reason: string;
  commands: string[];
  effects: Record<"kind" | "target" | "severity" | "detail", string>[];
  notFollowed: string[];
}

type Row = [string, string];

const MAX_ROWS = 40;
const COLOURS = { deny: "red", ask: "yellow", pass: "green" } as const;

function targetOf(effect: Effect, project: string): string {
  if ("what" in effect) return effect.what;
  if ("path" in effect) {
    const { path, command } = effect;
    if (command.remote) return `${command.remote}:${path.replace(/^\/~/, "~")}`;
    return isKnown(path[0]!) ? displayPath(project, path) : path;
  }
  const { git } = effect;
  if ("pathspecs" in git) return `changes in ${git.pathspecs.join(" ") || "the working tree"}`;
  if (git.action === "move-branch") return `commits on ${git.branch ?? "the current branch"}`;
  return git.action === "drop-stash" ? (git.stash ?? "all stashes") : `the worktree ${git.worktree}`;
}

function section(title: string, rows: Row[]): string {
  const more = rows.length > MAX_ROWS ? `\n  and ${rows.length - MAX_ROWS} more` : "";
  return `${styleText("bold", title)}\n${rows.length > 0 ? columns(rows.slice(0, MAX_ROWS)) : "  none"}${more}\n`;
}

function asText({ verdict, reason, commands, effects, notFollowed }: Explanation): string {
  const numbered = commands.map((text, index): Row => [String(index + 1), truncate(text, 300)]);
  const outcomes = effects.map(({ kind, target, severity, detail }): Row => {
    const lost = detail === target ? "lost for good" : `loses ${detail}`;
    return [kind, `${target} (${severity === "none" ? detail : lost})`];
  });
  const gaps = notFollowed.map((gap): Row => ["-", gap]);
  return [
    section("Commands", numbered),
    section("Effects", outcomes),
    ...(gaps.length > 0 ? [section("Not followed", gaps)] : []),
    `${styleText("bold", "Verdict:")} ${styleText(COLOURS[verdict], verdict)}${reason && `\n${wrap(reason)}`}`,
  ].join("\n");
}

export async function printExplanation<Options extends LossOptions>(
  context: CommandContext<Options>,
  { judge, listLosses }: Policy<Options>,
): Promise<number> {
  const { args, flags, options, project, print } = context;
  const cwd = isInside(project, process.cwd()) ? process.cwd() : project;
  const analysis = await analyse({ shell: flags.powershell ? "powershell" : "bash", command: args[0]! }, cwd);
  const findings = classify(analysis, project, options);
  const objection = await judge(analysis, findings, context);
  const effects = findings.map((finding) => {
    const { effect, severity, note } = finding;
    const details = note === undefined ? listLosses([finding], project).map(({ what }) => what) : [note];
    return {
      kind: effect.kind,
      target: showWord(targetOf(effect, project)),
      severity,
      detail: showWord(details.join("; ")),
    };
  });
  const explanation: Explanation = {
    verdict: objection?.decision ?? "pass",
    reason: objection?.reason ?? "",
    commands: analysis.commands.flatMap(({ words }) => (words.length > 0 ? showWord(words.join(" ")) : [])),
    effects,
    notFollowed: analysis.gaps,
  };
  print(flags.json ? JSON.stringify(explanation, null, 2) : asText(explanation));
  return objection ? 1 : 0;
}
