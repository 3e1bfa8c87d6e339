/**
 * hookpack's mod for Claude Code. It runs the install's own settings entries in the client's place, through
 * a resident process, and holds no policy. Where it does not load, the client runs those entries itself.
 */
import { joinFields } from "./answers.ts";
import { type Install, NOTE_TOOL } from "./contract.ts";
import type { Engine, Json, Next, On } from "./engine.ts";
import { earlierRecords, onEvent, runEntries, runOthers } from "./run.ts";
import { agents, callPayload, endTurn, entries, entriesFor, onSettingsRead, remember } from "./session.ts";
import { onCommand, refreshStatus, startStatus } from "./status.ts";

declare const install: Install;

/** By a call's id, what the hooks said of it. */
const verdicts = new Map<unknown, unknown>();
/** By an edit's id, the hooks' answer, where they were asked before the client looked at the file. */
const early = new Map<unknown, unknown>();
/** By a failed call's id, what the model is to read in place of its error. */
const errors = new Map<unknown, unknown>();

/** The client takes no other output for a call that failed, so its row is rewritten when that is stored. */
async function onFailure($: Engine, event: Json, next: Next): Promise<Json> {
  const { updatedToolOutput, ...fields } = await onEvent($, event, next);
  if (updatedToolOutput !== undefined) remember(errors, event.tool_use_id, updatedToolOutput);
  return fields;
}

function withContent(row: Json, change: (blocks: Json[]) => unknown): Json {
  const message = row.message as { content: Json[] };
  return { ...row, message: { ...message, content: change(message.content) } };
}

function onResultRow(_: Engine, row: Json, next: Next): Promise<Json> {
  const replace = (block: Json): Json =>
    errors.has(block.tool_use_id) ? { ...block, content: errors.get(block.tool_use_id) } : block;
  return next(errors.size > 0 ? withContent(row, (blocks) => blocks.map(replace)) : row);
}

/** The client shows the new lines of a file that changed on disk, with no call and no event. */
async function onChangeNote($: Engine, row: Json, next: Next): Promise<Json> {
  const own = await entriesFor($, "PostToolUse", NOTE_TOOL);
  if (own.length === 0) return next(row);
  const { content } = row.message as { content: Json[] };
  const file_path = /Note: (.+?) (?:changed on disk|was modified)/.exec(String(content[0]?.text))?.[1];
  const call = await callPayload($, NOTE_TOOL, { file_path }, row.uuid);
  const payload = { ...call, hook_event_name: "PostToolUse", tool_response: content };
  const { updatedToolOutput } = await runEntries($, own, payload, next.signal);
  return next(updatedToolOutput ? withContent(row, () => updatedToolOutput) : row);
}

/** The client checks an edit against its file before the hooks run, so one for another file has to be sent there sooner. */
async function onEdit($: Engine, event: Json, next: Next): Promise<Json> {
  const { tool, tool_use_id: id, agentId, ...input } = event;
  const own = await entriesFor($, "PreToolUse", tool);
  if (!own.some(({ args }) => args.some((name) => install.redirects.includes(name)))) return next(event);
  if (agentId) remember(agents, id, agentId);
  const verdict = await runEntries($, own, callPayload($, tool, input, id), next.signal);
  remember(early, id, verdict);
  if (verdict.deny) return { deny: verdict.deny };
  return next({ ...event, ...(verdict.updatedInput as Json) });
}

async function onCall($: Engine, event: Json, next: Next): Promise<Json> {
  // The client moves arguments aside that have the name of one of its own fields.
  const { tool, tool_use_id: id, $shadowed, ...rest } = event;
  const input = { ...rest, ...($shadowed as Json) };
  const own = await entriesFor($, "PreToolUse", tool);
  if (own.length === 0) return next(event);
  const [others, verdict] = await Promise.all([
    runOthers($, event, next),
    (early.get(id) as Json | undefined) ?? runEntries($, own, callPayload($, tool, input, id), next.signal),
  ]);
  early.delete(id);
  remember(verdicts, id, verdict.deny);
  return joinFields(others, verdict);
}

/** The mod itself failed. While it cannot tell that no guard is its to run, the call stops. */
function onCallFailure(_: Engine, event: Json, next: Next): Json | Promise<Json> {
  if (entries?.every(({ failsClosed }) => !failsClosed)) return next(event);
  return { deny: `[hookpack] Stopped, because its mod failed (${next.error?.message}). Try the call again.` };
}

/**
 * The last word before a call runs. It holds when the client, or another mod, has passed over the mod's hook for
 * the call or its refusal. A Skill's inline command, whose id has a colon, has an event and an entry of its own.
 */
async function onCheck($: Engine, event: Json, next: Next): Promise<Json> {
  const { tool, tool_use_id: id, input } = event;
  if (install.isPlugin || typeof id !== "string" || id.includes(":") || next.origin.plugin !== "engine")
    return next(event);
  const own = verdicts.has(id) ? [] : await entriesFor($, "PreToolUse", tool);
  if (own.length > 0) {
    const late = await runEntries($, own, callPayload($, tool, input, id), next.signal);
    const redirection = late.updatedInput && "[hookpack] Stopped, because the call could not be rewritten.";
    remember(verdicts, id, late.deny ?? late.ask ?? redirection);
  }
  const [reason, checked] = [verdicts.get(id), await next(event)];
  return reason === undefined || checked.decision === "deny" ? checked : { decision: "deny", reason };
}

async function onSessionStart($: Engine, event: Json, next: Next): Promise<Json> {
  // A copy of the mod that was lost in the middle of an event may have left it set.
  if (install.isPlugin) await $.env.set("HOOKPACK_MOD_SERVES", undefined);
  await entriesFor($, "", undefined);
  if (event.isInteractive) startStatus($);
  return next(event);
}

export function register(on: On): void {
  on("settings.read", onSettingsRead);
  on("session.start", onSessionStart);
  on("tool.call", { agentId: /./ }, (_, event, next) => {
    remember(agents, event.tool_use_id, event.agentId);
    return next(event);
  });
  // With a pattern in place of the list, the client would hand every call to the mod, to be matched there.
  if (install.redirects.length > 0) on("tool.call", { tool: ["Edit", "Write", "NotebookEdit"] }, onEdit);
  on("classic.PreToolUse", onCall).catch(onCallFailure);
  on("tool.check", onCheck);
  on("classic.UserPromptSubmit", onEvent);
  on("classic.PostToolUse", onEvent);
  if (install.hasBatches) on("classic.PostToolBatch", onEvent);
  on("classic.PostToolUseFailure", onFailure);
  on("session.append", { door: "tool-result", message: { content: { is_error: true } } }, onResultRow);
  on("session.append", { door: "attachment", message: { name: "edited_text_file" } }, onChangeNote);
  on("command.run", onCommand);
  on("turn.complete", async ($, event, next) => {
    endTurn();
    // `claude -p` exits next.
    await earlierRecords($);
    refreshStatus($);
    return next(event);
  });
}
