/** What a tool other than the shell would lose. Each call is judged as the command that would do the same. */
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { ToolCall } from "../api/events.ts";
import { textAfter } from "../changes/outcome.ts";
import { currentBranch, repositoryRoot } from "../project/repository.ts";
import { clientWorktree } from "../project/project.ts";
import { analyse } from "../shell/analyse.ts";
import type { Analysis, Loss } from "../shell/analysis.ts";
import { shellQuote } from "../system/command-line.ts";
import { ignoringErrors } from "../system/errors.ts";
import { isFolder, readSmallText } from "../system/files.ts";
import { git } from "../system/git.ts";
import { toPosix } from "../system/paths.ts";

/** The text of a file before and after an edit tool has changed it. */
interface Overwrite {
  path: string;
  /** Undefined for a file too large to compare. */
  before?: string;
  after: string;
}

/** An edit that takes fewer lines away is an ordinary one, however short the file. */
const MIN_EDITED_LINES = 10;
const SAMPLED_LINES = 500;
const CONFLICT_MARKER = /^[<|>]{7} .*/gm;
/** Where a conflict's other side is kept. The index will not do: after `git checkout -m` it holds unsaved work. */
const OTHER_SIDES = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "stash"];

/** Only letters and digits count, so that text which is wrapped, indented or quoted anew is still there. */
const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const linesIn = (text: string): string[] => text.split("\n").map(bare).filter(Boolean);

function missingFrom(text: string, lines: string[]): string[] {
  const [same, whole] = [new Set(linesIn(text)), bare(text)];
  const others = lines.filter((line) => !same.has(line));
  const step = Math.ceil(others.length / SAMPLED_LINES);
  // In a long list, each line that is searched for answers for those after it.
  let isMissing = true;
  return others.filter((line, index) => (index % step ? isMissing : (isMissing = !whole.includes(line))));
}

const isMostOf = (part: string[], all: string[]): boolean => 2 * part.join("").length > all.join("").length;

function editedTexts(call: ToolCall, text: string): [before: string, after: string] | undefined {
  if (call.kind === "edit") return [text, textAfter(call, text)];
  const { cell_id: chosen, edit_mode: mode } = call.input;
  if (call.kind !== "notebook" || mode === "insert") return undefined;
  const { cells } = JSON.parse(text) as { cells: { id?: string; source: string | string[] }[] };
  const before = cells.map(({ source }) => [source].flat().join(""));
  const after = cells.map(({ id }, index) =>
    chosen !== id && chosen !== `cell-${index}` ? before[index] : mode === "delete" ? "" : call.source,
  );
  return [before.join("\n"), after.join("\n")];
}

/** A Write that takes any text away, or an edit that takes most of a file. Git is not asked. */
function overwriteBy(call: ToolCall & { path: string }): Overwrite | undefined {
  const { path } = call;
  if (call.kind === "edit" && call.oldText.split("\n").length < MIN_EDITED_LINES) return undefined;
  const text = readSmallText(path);
  if (call.kind === "write") {
    const isKept = text !== undefined && call.content.includes(text.trim());
    return isKept ? undefined : { path, before: text, after: call.content };
  }
  const [before = "", after = ""] = ignoringErrors(() => editedTexts(call, text ?? "")) ?? [];
  const lines = linesIn(before);
  const gone = missingFrom(after, lines);
  return gone.length >= MIN_EDITED_LINES && isMostOf(gone, lines) ? { path, before, after } : undefined;
}

/** Whether more than half of the text that git does not have would go. */
function dropsMostUnsaved({ path, before, after }: Overwrite): boolean {
  if (before === undefined) return true;
  const unmarked = before.replace(CONFLICT_MARKER, "");
  const saved = ["HEAD", ...(unmarked === before ? [] : OTHER_SIDES)]
    .map((version) => git(dirname(path), ["cat-file", "blob", `${version}:./${basename(path)}`]))
    .join("\n");
  const unsaved = missingFrom(saved, linesIn(unmarked));
  return isMostOf(missingFrom(after, unsaved), unsaved);
}

interface Equivalent {
  analysis: Analysis;
  /** Whether an edit takes only a part of the unsaved text, which is no loss. It may start git. */
  isPartial?: () => boolean;
}

/** The plans and memory that the client has the agent keep, and rewrite as it goes. */
const AGENT_NOTES = /\/\.claude\/(?:plans|agent-memory[^/]*|projects\/[^/]+\/memory)\//;

/** The client removes the branch of its own worktree as well. One that a WorktreeCreate hook made may be anywhere. */
function worktreeRemoval({ input }: ToolCall, cwd: string): string | undefined {
  const own = clientWorktree(cwd);
  const root = own?.root ?? repositoryRoot(cwd);
  if (!root || isFolder(`${root}/.git`) || input.action !== "remove" || input.discard_changes !== true)
    return undefined;
  const git = `git -C ${shellQuote(toPosix(own?.main ?? root))}`;
  const branch = own && currentBranch(root);
  const removal = `${git} worktree remove --force ${shellQuote(toPosix(root))}`;
  return branch ? `${removal}; ${git} branch -D ${shellQuote(branch)}` : removal;
}

/** Undefined for a call that destroys nothing. */
export async function equivalentOf(
  call: ToolCall & { loss?: Loss },
  cwd: string,
): Promise<Equivalent | undefined> {
  const running = (command: string): Promise<Analysis> => analyse({ shell: "bash", command }, cwd);
  if ("path" in call) {
    const overwrite = existsSync(call.path) && overwriteBy(call);
    if (!overwrite) return undefined;
    const path = toPosix(call.path);
    const isPartial = (): boolean => AGENT_NOTES.test(path) || !dropsMostUnsaved(overwrite);
    return { analysis: await running(`: > ${shellQuote(path)}`), isPartial };
  }
  const command = call.loss ? shellQuote(call.tool) : worktreeRemoval(call, cwd);
  if (!command) return undefined;
  const analysis = await running(command);
  if (call.loss) analysis.effects.push({ kind: "drop", command: analysis.commands[0]!, ...call.loss });
  return { analysis };
}
