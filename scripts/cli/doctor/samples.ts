/** Fires hookpack's own entries in a throwaway project. Their files must have been compared with the package's. */
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateRoot } from "../../../hooks/lib/state/state.ts";
import { statOf, writeAtomic } from "../../../hooks/lib/system/files.ts";
import { inTempFolder } from "../../../hooks/lib/system/temp-folder.ts";
import { oneLine, truncate } from "../../../hooks/lib/system/text.ts";
import type { Reading } from "../client/answers.ts";
import { runEntry, samplePayload } from "../client/run-entry.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { LOADER } from "../installation/file-names.ts";
import type { PackEntry } from "./built-files.ts";
import type { Diagnosis } from "./finding.ts";

const SLOW_MS = 2000;
const LONGEST_WAIT_S = 10;
const SAMPLE_FILES = { ".env": "API_KEY=sample\n", "package-lock.json": "{}\n", "notes.txt": "unsaved\n" };
/** A command that each guard has to stop. These are only ever text on a hook's standard input. */
const MUST_STOP: Record<string, string> = {
  "protect-files": "echo > package-lock.json",
  "secret-guard": "cat .env",
  sandbox: "npx hookpack sandbox apply",
  "shell-guard": "rm -rf .",
};

interface Firing {
  entry: PackEntry;
  /** For a sample that no hook should answer. */
  ms: number;
  diagnosis?: Diagnosis;
}

function guardsOf({ event, stock }: PackEntry): string[] {
  return event === "PreToolUse" ? Object.keys(MUST_STOP).filter((name) => stock.includes(name)) : [];
}

/** Node's arguments, to run only the stock hooks. */
function argsOf({ entry, script, started, hooks, stock }: PackEntry): string[] {
  const rest = started[0]!.words.slice(2).filter((each) => !hooks.includes(each) || stock.includes(each));
  return [runnerCall(entry) ? join(dirname(script), LOADER) : script, ...rest];
}

type Send = (command: string) => ReturnType<typeof runEntry>;

function quietFault({ problem, decision, reason, notice }: Reading): string | undefined {
  if (problem) return problem;
  if (decision) return `it answered ${decision}: ${reason}`;
  return notice?.includes("Did not run") ? notice : undefined;
}

/** One call tests all the guards, to start Node less often. Those that a refusal cut off are tested in another. */
async function guardFault(guards: string[], send: Send): Promise<string | undefined> {
  if (guards.length === 0) return undefined;
  const { decision, reason = "" } = (await send(guards.map((name) => MUST_STOP[name]).join("; "))).answer;
  if (reason.includes("could not be checked")) return reason;
  const silent = guards.filter((name) => !decision || !reason.includes(`[${name}]`));
  if (silent.length < guards.length) return guardFault(silent, send);
  return `${silent[0]} let a call through that it has to stop`;
}

/** The samples keep their state apart, but without the person's code cache their times would mislead. */
function shareCodeCache(state: string): void {
  try {
    const cache = join(stateRoot(), "code-cache");
    for (const folder of [cache, state]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    symlinkSync(cache, join(state, "code-cache"), "junction");
  } catch {
    // A hook has no cache either where the state folder cannot be written.
  }
}

async function fire(entry: PackEntry, scratch: string): Promise<Firing> {
  const { event } = entry;
  const [cwd, state] = [join(scratch, "project"), join(scratch, "state")];
  for (const [name, text] of Object.entries(SAMPLE_FILES)) writeAtomic(join(cwd, name), text);
  shareCodeCache(state);
  const { PATH, SystemRoot } = process.env;
  const machine = { PATH, SystemRoot, HOME: scratch, USERPROFILE: scratch };
  const env = { ...machine, CLAUDE_PROJECT_DIR: cwd, HOOKPACK_STATE_DIR: state, HOOKPACK_WORKER: "off" };
  const node = { command: process.execPath, args: argsOf(entry), timeout: LONGEST_WAIT_S };
  const send: Send = (command) => {
    // As a subagent's event, so that nobody is notified.
    const payload = { ...samplePayload({ event, cwd, input: { command } }), agent_id: "doctor" };
    return runEntry({ type: "command", ...node }, payload, env);
  };
  const [{ answer, ms }, lapse] = await Promise.all([send("true"), guardFault(guardsOf(entry), send)]);
  const fault = quietFault(answer) ?? lapse;
  if (fault) {
    const problem = `On a sample ${event}, ${truncate(oneLine(fault), 300)}`;
    const consequence = "The hook does not work.";
    return { entry, ms, diagnosis: { problem, consequence, fix: "Run: hookpack update" } };
  }
  const slow: Diagnosis = {
    problem: `A sample ${event} took ${ms} ms.`,
    consequence: "The agent waits that long each time.",
    fix: "Time `node -e 0`: a version manager's shim or a virus scanner slows every hook.",
    severity: "note",
  };
  return { entry, ms, diagnosis: ms > SLOW_MS ? slow : undefined };
}

/**
 * Fires one entry of each script, the one with the most guards. The code is verified, so only this machine is
 * tested.
 */
export async function fireAll(entries: PackEntry[]): Promise<Firing[]> {
  // Node would try other files in place of one that is missing.
  const runnable = entries.filter((entry) => entry.stock.length > 0 && statOf(argsOf(entry)[0]!)?.isFile());
  const ranked = runnable.sort((a, b) => guardsOf(a).length - guardsOf(b).length);
  const firings: Firing[] = [];
  for (const entry of new Map(ranked.map((each) => [each.script, each])).values())
    firings.push(await inTempFolder("doctor", (scratch) => fire(entry, scratch)));
  return firings;
}
