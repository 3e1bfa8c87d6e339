import { basename } from "node:path";
import { changesFile, type ToolCall } from "../api/events.ts";
import { currentBranch } from "../project/git-head.ts";
import { displayPath } from "../system/paths.ts";
import { clientWorktree } from "../project/project.ts";
import { excerpt } from "../secrets/redact.ts";
import type { Notice } from "./delivery.ts";

export interface Occasion {
  kind: Notice["kind"];
  text: string;
}

const MAX_BODY = 200;
const WITHOUT_TEXT = {
  done: "Done.",
  permission: "Needs your permission.",
  input: "Needs your input.",
  failure: "the model did not answer.",
};

export function describeRequest(call: ToolCall, project: string): string {
  if (call.tool === "AskUserQuestion") return "Has a question for you.";
  if (call.tool === "ExitPlanMode") return "Has a plan for you to approve.";
  let action = `use ${call.tool}`;
  if (call.kind === "shell") action = `run: ${call.command}`;
  else if ("path" in call)
    action = `${changesFile(call) ? "change" : "read"} ${displayPath(project, call.path)}`;
  return excerpt(`Needs your permission to ${action}`, MAX_BODY);
}

/** The agent writes Markdown, whose marks are only clutter here. Code blocks are not the gist. */
function prose(markdown: string): string {
  return markdown
    .slice(0, 20_000)
    .replace(/^ {0,8}```[^]*?^ {0,8}```/gm, "")
    .replace(/^#{1,6} (.*)/gm, "$1:")
    .replace(/(?<!\w)\*\*(\S[^*\n]{0,200})\*\*/g, "$1");
}

export function composeNotice(project: string, { kind, text }: Occasion): Notice {
  const name = excerpt(basename(clientWorktree(project)?.main ?? project), 60);
  const branch = excerpt(currentBranch(project) ?? "", 60);
  const gist = excerpt(kind === "done" ? prose(text) : text, MAX_BODY) || WITHOUT_TEXT[kind];
  return {
    kind,
    title: branch ? `${name} (${branch})` : name,
    body: kind === "failure" ? `Failed: ${gist}` : gist,
  };
}
