import type { CommandContext } from "../api/commands.ts";
import { displayPath, isInside } from "../system/paths.ts";
import { analyse } from "../shell/analyse.ts";
import type { Effect } from "../shell/analysis.ts";
import { isKnown, showWord } from "../shell/words.ts";
import { columns, paint, wrap } from "../system/terminal.ts";
import { truncate } from "../system/text.ts";
import { classify } from "./classify/classify.ts";
import { decide } from "./decide.ts";
import type { Options } from "./options.ts";
import { listLosses } from "./reasons.ts";

const MAX_ROWS = 40;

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

function section(title: string, rows: [string, string][]): string {
  const more = rows.length > MAX_ROWS ? `\n  and ${rows.length - MAX_ROWS} more` : "";
  return `${paint("bold", title)}\n${rows.length > 0 ? columns(rows.slice(0, MAX_ROWS)) : "  none"}${more}\n`;
}

/** Exits with 1 when the guard would stop the command. */
export async function explain({
  args,
  flags,
  options,
  project,
  print,
}: CommandContext<Options>): Promise<number> {
  const cwd = isInside(project, process.cwd()) ? process.cwd() : project;
  const analysis = await analyse({ shell: flags.powershell ? "powershell" : "bash", command: args[0]! }, cwd);
  const findings = classify(analysis, project, options);
  const { decision, reason } = decide(analysis, findings, { project, options, isOwn: () => false });
  const commands = analysis.commands.flatMap(({ words }) =>
    words.length > 0 ? showWord(words.join(" ")) : [],
  );
  const effects = findings.map((finding) => ({
    kind: finding.effect.kind,
    target: showWord(targetOf(finding.effect, project)),
    severity: finding.severity,
    detail: showWord(
      finding.note ??
        listLosses([finding], project)
          .map(({ what }) => what)
          .join("; "),
    ),
  }));
  if (flags.json)
    print(
      JSON.stringify({ verdict: decision, reason, commands, effects, notFollowed: analysis.gaps }, null, 2),
    );
  else {
    print(
      section(
        "Commands",
        commands.map((text, index) => [String(index + 1), truncate(text, 300)]),
      ),
    );
    const outcome = ({ severity, detail, target }: (typeof effects)[number]): string => {
      if (severity === "none") return detail;
      return detail === target ? "lost for good" : `loses ${detail}`;
    };
    print(
      section(
        "Effects",
        effects.map((effect) => [effect.kind, `${effect.target} (${outcome(effect)})`]),
      ),
    );
    if (analysis.gaps.length > 0)
      print(
        section(
          "Not followed",
          analysis.gaps.map((gap) => ["-", gap]),
        ),
      );
    const colour = decision === "deny" ? "red" : decision === "ask" ? "yellow" : "green";
    print(`${paint("bold", "Verdict:")} ${paint(colour, decision)}${reason && `\n${wrap(reason)}`}`);
  }
  return decision === "pass" ? 0 : 1;
}
