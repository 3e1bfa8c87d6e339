/** Says what would be lost, and what to do instead. A command's own text is left out: it may hold a secret. */
import { displayPath } from "../system/paths.ts";
import { redact } from "../secrets/redact.ts";
import { showWord } from "../shell/words.ts";
import { listSome, plural, truncate } from "../system/text.ts";
import type { FileState, Finding } from "./classify/finding.ts";

const MAX_LOSSES = 5;

const FILE_STATES: Record<FileState, { noun: string; detail?: string; instead: string }> = {
  uncommitted: {
    noun: "uncommitted file",
    instead: "Ask the person first, or name only what should go.",
  },
  untracked: {
    noun: "untracked file",
    instead: "Ask the person first, or name only what should go.",
  },
  ignored: {
    noun: "ignored file",
    detail: " that no build remakes",
    instead: "Leave the ignored files out, or copy them somewhere safe first.",
  },
  unversioned: {
    noun: "file",
    detail: " that no repository holds",
    instead: "Move the files aside instead.",
  },
  outside: {
    noun: "file",
    detail: " outside the project",
    instead: "Keep to the project and the temp folder.",
  },
  precious: { noun: "file", detail: " marked as precious", instead: "Leave the precious files alone." },
};

/** One phrase for each kind of loss, with its advice. */
export function listLosses(findings: Finding[], project: string): { what: string; instead: string }[] {
  const files = findings.flatMap((finding) => (finding.what ? [] : finding.files));
  const ofFiles = Object.entries(FILE_STATES).flatMap(([state, { noun, detail = "", instead }]) => {
    const paths = [...new Set(files.filter((file) => file.state === state).map(({ path }) => path))].sort();
    const shown = listSome(
      paths.map((path, rank) => (rank < MAX_LOSSES ? displayPath(project, path) : path)),
    );
    return paths.length > 0 ? { what: `${plural(paths.length, noun)}${detail}: ${shown}`, instead } : [];
  });
  const others = findings.flatMap(({ what, instead = "" }) => (what ? { what, instead } : []));
  return [...ofFiles, ...new Map(others.map((loss) => [loss.what, loss])).values()];
}

export function describeLosses(findings: Finding[], project: string): string {
  const all = listLosses(findings, project);
  const losses = all.slice(0, MAX_LOSSES);
  const phrases = losses.map(({ what }) => truncate(redact(showWord(what)), 400));
  if (all.length > losses.length) phrases.push(`${all.length - losses.length} more`);
  const script = findings.find(({ effect }) => effect.command.script)?.effect.command.script;
  const subject = script ? `This command, through ${displayPath(project, script)},` : "This command";
  const list = phrases.length === 1 ? ` ${phrases[0]}.` : `:\n- ${phrases.join("\n- ")}`;
  return `${subject} would lose${list}\n${[...new Set(losses.map(({ instead }) => instead))].join(" ")}`;
}
