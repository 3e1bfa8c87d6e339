import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { mergeReadings, readAnswer } from "./client/answers.ts";
import { describeEntry, placeOfEntry, type Wired, wiredIn } from "./client/in-effect.ts";
import { ENV_FILE_EVENTS } from "./client/events.ts";
import { matcherMatches } from "../../hooks/lib/clients/matching.ts";
import { matchedValue } from "./client/matching.ts";
import { pathVariables, runEntry } from "./client/run-entry.ts";
import type { Payload } from "./client/sample-payload.ts";
import { findSources, isAlwaysOn, isLoaded, settingsEnv } from "./client/sources.ts";
import { conditionHolds } from "./try/conditions.ts";
import { payloadOf } from "./try/payload.ts";
import { printTrial, type Tried, type Trial } from "./try/report.ts";

async function whyNotRun({ source, matcher, entry }: Wired, payload: Payload): Promise<string | undefined> {
  const value = matchedValue(payload);
  if (value !== undefined && !matcherMatches(matcher, value))
    return `its matcher "${matcher}" does not match ${value}`;
  if (entry.if && !(await conditionHolds(entry.if, payload)))
    return `its condition ${entry.if} does not hold`;
  if (source.switchedOff) return `${source.switchedOff.key} is set`;
  if (!isLoaded(source)) return "the client ignores its file: see hookpack doctor";
  return isAlwaysOn(source) ? undefined : `it waits for its ${source.kind}`;
}

function sameWork({ entry, source }: Wired): string {
  const { timeout: _, statusMessage: __, ...work } = entry;
  return JSON.stringify([source.pluginRoot, Object.entries(work).sort(([a], [b]) => (a < b ? -1 : 1))]);
}

async function answerOf(
  { entry, source, event }: Wired,
  payload: Payload,
  env: NodeJS.ProcessEnv,
): Promise<Partial<Tried>> {
  if (entry.type !== "command" && entry.type !== "http") {
    return { answer: { problem: `only the client can run an entry of type ${entry.type}` } };
  }
  const raw = await runEntry(entry, payload, { ...env, ...pathVariables(String(payload.cwd), source) });
  return { ms: raw.ms, answer: readAnswer(event, entry, raw) };
}

export async function tryEvent(call: Call): Promise<void> {
  const { project, flags } = call;
  const payload = payloadOf(call);
  const event = String(payload.hook_event_name);
  const sources = findSources(project, flags.managed as string | undefined);
  const scratch = mkdtempSync(join(tmpdir(), "hookpack-try-"));
  const env = {
    ...process.env,
    ...settingsEnv(sources),
    // A trial stays out of the activity log and the undo copies.
    HOOKPACK_STATE_DIR: join(scratch, "state"),
    HOOKPACK_WORKER: "off",
    CLAUDE_PID: String(process.pid),
    CLAUDE_ENV_FILE: ENV_FILE_EVENTS.includes(event) ? join(scratch, "env.sh") : undefined,
  };
  const seen = new Set<string>();
  const running: Promise<Tried>[] = [];
  try {
    for (const wired of sources.flatMap(wiredIn).filter((each) => each.event === event)) {
      const skipped =
        (await whyNotRun(wired, payload)) ??
        (seen.has(sameWork(wired)) ? "an identical entry runs" : undefined);
      if (!skipped) seen.add(sameWork(wired));
      const about = {
        place: placeOfEntry(project, wired),
        does: describeEntry(wired.entry),
        matches: !skipped,
        skipped,
      };
      const answer = flags.run && !skipped ? answerOf(wired, payload, env) : Promise.resolve({});
      running.push(answer.then((result) => ({ ...about, ...result })));
    }
    const hooks = await Promise.all(running);
    const readings = hooks.flatMap(({ answer }) => answer ?? []);
    const unreadable = sources
      .filter(({ document }) => document.text === undefined)
      .flatMap(({ voidedBy }) => voidedBy);
    const trial: Trial = {
      event,
      hooks,
      ignoredFiles: unreadable.map(({ message }) => message),
      result: flags.run ? mergeReadings(event, readings) : undefined,
    };
    if (flags.json) call.print(JSON.stringify(trial, null, 2));
    else printTrial(trial, call.print);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
