/** The status line and the slash commands. */
import type { Job, Overview, SlashCommand } from "./contract.ts";
import type { Engine, Json, Next, Timer } from "./engine.ts";
import { askResident, busy } from "./residents.ts";
import { entries, entryEnvironment } from "./session.ts";

const STATUS_AFTER_MS = 300;
/** What the status line tells of can also be settled from another terminal. */
const STATUS_EVERY_MS = 5000;
const COMMAND_LIMIT_MS = 60_000;

let isInteractive = false;
let statusTimer: Timer | undefined;
const commands = new Map<string, SlashCommand>();

async function doJob($: Engine, job: Job): Promise<unknown> {
  const [cwd, env] = await Promise.all([$.session.cwd(), entryEnvironment($)]);
  return askResident($, { ...job, cwd, env }, COMMAND_LIMIT_MS);
}

async function showOverview($: Engine): Promise<void> {
  // Looking must never make a guard wait.
  if (busy > 0) return refreshStatus($);
  const overview = (await doJob($, { kind: "overview", sessionId: await $.session.id() })) as Overview;
  $.ui.status(overview.status);
  if (overview.status) refreshStatus($, STATUS_EVERY_MS);
  for (const command of overview.commands.filter(({ name }) => !commands.has(name))) {
    const { args: _, ...spec } = command;
    commands.set(command.name, command);
    await $.command.register(spec);
  }
}

export function refreshStatus($: Engine, afterMs = STATUS_AFTER_MS): void {
  if (!isInteractive || !entries?.length) return;
  statusTimer?.cancel();
  statusTimer = $.clock.after(afterMs, () => void showOverview($).catch(() => $.ui.status(undefined)));
}

export function startStatus($: Engine): void {
  isInteractive = true;
  refreshStatus($, 0);
}

export async function onCommand($: Engine, event: Json, next: Next): Promise<Json> {
  const command = commands.get(String(event.command));
  if (!command) return next(event);
  const operands = String(event.args).match(/\S+/g) ?? [];
  const text = (await doJob($, { kind: "command", slash: command, operands })) as string;
  refreshStatus($);
  // The client puts the mod's name before the first line, which would shift a table's first row.
  return { text: text.includes("\n") ? `\n${text}` : text };
}
