/** From what would be lost to a verdict. Nothing here looks at the disk. */
import { type Analysis, type Effect, parentsOf } from "../shell/analysis.ts";
import type { Finding, LostFile } from "./classify/finding.ts";
import type { Options } from "./options.ts";
import { describeLosses } from "./reasons.ts";
import { matchesRule, matchesWholeRule } from "../shell/rules.ts";

export interface Verdict {
  decision: "deny" | "ask" | "pass-if-saved" | "pass";
  reason: string;
  toSave: string[];
}

interface Circumstances {
  project: string;
  options: Options;
  isOwn: (file: LostFile) => boolean;
}

const MAX_OWN_FILES = 10;

const refusal = (reason: string): Verdict => ({ decision: "deny", reason, toSave: [] });

function isForcedDelete(effect: Effect): boolean {
  return effect.kind === "delete" && !!effect.recursive && !!effect.forced;
}

function pathsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ files }) => files.map(({ path }) => path)))];
}

/** A command sweeps when it takes whatever is there, and not files that someone chose. */
function isSweeping({ effect }: Finding): boolean {
  if ("git" in effect) {
    const pathspecs = "pathspecs" in effect.git ? effect.git.pathspecs : [];
    return pathspecs.length === 0 || pathspecs.some((pathspec) => /^[.:/*]+$|\0/.test(pathspec));
  }
  const { command } = effect;
  const isFed = [command, ...parentsOf(command)].some(({ name }) => /^(find|fd|xargs|rsync)$/.test(name));
  return isFed || /\s(\.\/)?\.?\*(\s|$)/.test(command.text);
}

export function decide(
  analysis: Analysis,
  findings: Finding[],
  { project, options, isOwn }: Circumstances,
): Verdict {
  const rule = options.deny.find((each) => analysis.commands.some((command) => matchesRule(command, each)));
  if (rule)
    return refusal(`The deny rule "${rule}" refuses this command. If it is needed, the person can run it.`);
  const catastrophes = findings.filter(({ severity }) => severity === "catastrophe");
  if (catastrophes.length > 0) return refusal(describeLosses(catastrophes, project));
  if (options.strict && analysis.effects.some(isForcedDelete)) {
    return refusal(
      "Strict mode refuses every recursive forced delete. Name the files, or delete without force.",
    );
  }

  const losses = findings.filter(({ severity }) => severity === "loss");
  const toSave = pathsOf([...losses, ...findings]);
  const open = losses.filter(
    ({ effect }) =>
      ![effect.command, ...parentsOf(effect.command)].some((command) =>
        options.allow.some((each) => matchesWholeRule(command, each)),
      ),
  );
  if (open.length === 0) return { decision: "pass", reason: "", toSave };
  const isOwnFew =
    pathsOf(open).length <= MAX_OWN_FILES &&
    open.every(
      (loss) =>
        !loss.what &&
        !isSweeping(loss) &&
        loss.files.every((file) => file.state !== "precious" && isOwn(file)),
    );
  return { decision: isOwnFew ? "pass-if-saved" : "ask", reason: describeLosses(open, project), toSave };
}
