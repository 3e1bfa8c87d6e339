import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { matcherMatches } from "../../hooks/lib/clients/matching.ts";
import { changedInputs } from "../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { inTempFolder } from "../../hooks/lib/system/temp-folder.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import { mergeReadings } from "./client/answers.ts";
import {
  ENV_FILE_EVENTS,
  EVENTS,
  MATCHED_FIELDS,
  PERMISSION_MODES,
  correctSpelling,
  TOOL_EVENTS,
  TOOLS,
} from "./client/names.ts";
import { pathVariables, type Payload, runEntry, samplePayload } from "./client/run-entry.ts";
import {
  describeEntry,
  findSources,
  isAlwaysOn,
  isLoaded,
  joinedSetting,
  placeOfEntry,
  type Wired,
  wiredIn,
} from "./client/sources.ts";
import { runnerCall } from "./installation/entry-command.ts";
import { switchedOffBy } from "./installation/switches.ts";
import { parseJson, unlessFaulty } from "./json/document.ts";
import { installedOwnHooks } from "./own/known-hooks.ts";
import { conditionHolds } from "./try/conditions.ts";
import { trialText, type TriedEntry } from "./try/report.ts";

const PATH_FIELDS: Record<string, string> = { NotebookEdit: "notebook_path", Grep: "path", Glob: "path" };
const FILE_TOOLS = ["Read", "Write", "Edit", "NotebookEdit"];

function requireKnown(name: string, label: string, names: string[]): string {
  if (names.includes(name)) return name;
  throw new UsageError(`There is no ${label} "${name}".${suggestion(name, names)}`);
}

function extraInput(json: string | undefined): object {
  const document = unlessFaulty(() => parseJson("--input", json));
  if (document) return document.value;
  throw new UsageError("--input must be a JSON object.");
}

/** The event that the flags describe. */
function payloadOf({ args, flags, project }: Call): Payload {
  const { command, content = "", input, prompt, source, mode } = flags as Record<string, string>;
  const tool = String(flags.tool ?? (flags.file ? "Write" : "Bash"));
  // The client sends no call that lacks a required field, and a guard would refuse one.
  const file = (flags.file as string | undefined) ?? (FILE_TOOLS.includes(tool) && "sample.txt");
  // A tool may be newer than our list, so only a slip for a known one is refused.
  if (correctSpelling(tool, TOOLS)) requireKnown(tool, "tool", TOOLS);
  const usual: Record<string, object> = {
    Bash: { command: "true" },
    PowerShell: { command: "pwd" },
    Grep: { pattern: content || "." },
    Glob: { pattern: content || "*" },
    NotebookEdit: { new_source: content },
    Write: { content },
    Edit: { old_string: "", new_string: content },
  };
  return samplePayload({
    event: requireKnown(args[0]!, "event", EVENTS),
    cwd: project,
    tool,
    input: {
      ...usual[tool],
      ...(command && { command }),
      ...(file && { [PATH_FIELDS[tool] ?? "file_path"]: resolve(project, file) }),
      ...extraInput(input),
    },
    prompt,
    source,
    mode: mode && requireKnown(mode, "mode", PERMISSION_MODES),
  });
}

async function whyNotRun(wired: Wired, payload: Payload): Promise<string | undefined> {
  const { source, event, matcher, entry } = wired;
  const field = TOOL_EVENTS.includes(event) ? "tool_name" : MATCHED_FIELDS[event]?.field;
  const value = field && (payload[field] as string | undefined);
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
  { entry, source }: Wired,
  payload: Payload,
  env: object,
): Promise<Partial<TriedEntry>> {
  if (entry.type === "command" || entry.type === "http")
    return runEntry(entry, payload, { ...env, ...pathVariables(payload.cwd, source) });
  return { answer: { problem: `only the client can run an entry of type ${entry.type}` } };
}

function notesOn(wirings: Wired[], project: string): string[] {
  const [layers, own] = [readLayers(project), installedOwnHooks(project)];
  const hooksOf = ({ entry }: Wired): string[] => runnerCall(entry)?.hooks ?? [];
  return [...new Set(wirings.flatMap(hooksOf))].flatMap((name) => {
    const scopes = wirings.filter((each) => hooksOf(each).includes(name)).map(({ source }) => source.kind);
    const cause = switchedOffBy(name, layers, scopes);
    if (cause)
      return `${name} is switched off by ${isAbsolute(cause) ? displayPath(project, cause) : cause}.`;
    const stale = own.find((hook) => hook.name === name && changedInputs(hook).length > 0);
    if (!stale) return [];
    const [change, verb] = existsSync(stale.file) ? ["changed", "update"] : ["gone", "doctor"];
    return `The source of ${name} has ${change}, but its old build runs. Run: hookpack ${verb}`;
  });
}

export async function tryEvent(call: Call): Promise<void> {
  const { project, flags } = call;
  const payload = payloadOf(call);
  const event = payload.hook_event_name;
  const sources = findSources(project, flags.managed as string | undefined);
  const wirings = sources.flatMap(wiredIn).filter((each) => each.event === event);
  const hooks: TriedEntry[] = [];
  const seen = new Set<string>();
  for (const wired of wirings) {
    const isRepeat = seen.has(sameWork(wired));
    const skipped = (await whyNotRun(wired, payload)) ?? (isRepeat ? "an identical entry runs" : undefined);
    if (!skipped) seen.add(sameWork(wired));
    const [place, does] = [placeOfEntry(project, wired), describeEntry(wired.entry)];
    hooks.push({ place, does, matches: !skipped, skipped });
  }
  await inTempFolder("try", async (scratch) => {
    const env = {
      ...process.env,
      ...joinedSetting(sources, "env"),
      // A trial stays out of the activity log and the undo copies.
      HOOKPACK_STATE_DIR: join(scratch, "state"),
      HOOKPACK_WORKER: "off",
      CLAUDE_PID: String(process.pid),
      CLAUDE_ENV_FILE: ENV_FILE_EVENTS.includes(event) ? join(scratch, "env.sh") : undefined,
    };
    const run = async (hook: TriedEntry, index: number): Promise<unknown> =>
      hook.matches && Object.assign(hook, await answerOf(wirings[index]!, payload, env));
    if (flags.run) await Promise.all(hooks.map(run));
  });
  const readings = hooks.flatMap(({ answer }) => answer ?? []);
  const faults = sources.flatMap(({ document, voidedBy }) => (document.text === undefined ? voidedBy : []));
  const result = flags.run ? mergeReadings(event, readings) : undefined;
  const notes = notesOn(wirings, project);
  const trial = { event, hooks, ignoredFiles: faults.map(({ message }) => message), notes, result };
  call.print(flags.json ? JSON.stringify(trial, null, 2) : trialText(trial));
}
