/** Reads every source of hooks, runs all the checks in doctor/, and prints what they found. */
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import { redact } from "../../hooks/lib/secrets/redact.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { oneLine, truncate } from "../../hooks/lib/system/text.ts";
import { describeEntry, findSources, isLoaded, type Wired, wiredIn } from "./client/sources.ts";
import { clientVersion } from "./client/version.ts";
import {
  doubleFindings,
  movedFindings,
  switchFindings,
  unreadFileFindings,
  versionFindings,
} from "./doctor/across-sources.ts";
import { agentFindings } from "./doctor/agents.ts";
import { asPackEntry, compareBuilt } from "./doctor/built-files.ts";
import { type Finding, findingAt } from "./doctor/finding.ts";
import { mendingChanges, mendSettings } from "./doctor/mend.ts";
import { waysIn } from "./doctor/mod.ts";
import { nodeFindings } from "./doctor/node.ts";
import { optionFindings, setupFindings } from "./doctor/options.ts";
import { programFindings } from "./doctor/programs.ts";
import { type ListedHook, type Report, reportText } from "./doctor/report.ts";
import { fireAll } from "./doctor/samples.ts";
import { inspect } from "./doctor/started.ts";
import { stockFor } from "./doctor/stock.ts";
import { isOnKnownEvent, sourceFindings } from "./doctor/structure.ts";
import { runnerCall } from "./installation/entry-command.ts";
import { switchedOffBy } from "./installation/switches.ts";

/** In the order of their places, each once, and fit to be shown. */
function tidied(findings: Finding[], project: string): Report["findings"] {
  const keyOf = ({ file, line, problem, consequence }: Finding): string =>
    [file, line, problem, consequence].join();
  return [...new Map(findings.map((each) => [keyOf(each), each])).values()]
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1))
    .map(({ severity = "fault", file, line, problem, consequence, fix }) => ({
      severity,
      file: displayPath(project, file),
      line,
      problem: truncate(oneLine(redact(problem)), 500),
      consequence,
      fix: oneLine(redact(fix)),
    }));
}

async function examine(project: string, managedFolder?: string): Promise<Report> {
  const sources = findSources(project, managedFolder);
  const wirings = sources.flatMap(wiredIn);
  const inspected = await Promise.all(wirings.map((wired) => inspect(wired, project)));
  const commands = inspected.filter((each) => each !== undefined);
  const ours = commands.filter((each) => isOnKnownEvent(each) && isLoaded(each.source)).flatMap(asPackEntry);
  const started = commands
    .flatMap((each) => runnerCall(each.entry) ?? asPackEntry(each))
    .flatMap(({ hooks }) => hooks);
  const verified: string[] = [];
  const findings: Finding[] = [];
  for (const script of new Set(ours.map((entry) => entry.script))) {
    const entries = ours.filter((entry) => entry.script === script);
    const diagnosis = await compareBuilt(entries, project);
    if (diagnosis) findings.push(findingAt(entries[0]!.source, entries[0]!.path, diagnosis));
    else verified.push(script);
  }
  // Only verified scripts are run. Any other may be a stranger's code that came with a clone.
  const firing = fireAll(ours.filter(({ script }) => verified.includes(script)));
  const version = clientVersion();
  findings.push(
    ...sources.flatMap(sourceFindings),
    ...[...new Set(wirings.map(({ source }) => source))].flatMap((source) => switchFindings(source, project)),
    ...unreadFileFindings(project),
    ...wirings.flatMap(movedFindings),
    ...(version ? versionFindings(wirings, version) : []),
    ...commands.flatMap((command) => programFindings(command, project)),
    ...doubleFindings(commands, project),
    ...nodeFindings(ours[0], sources),
    ...(await agentFindings(project)),
    ...(await optionFindings(project, started)),
    ...(await setupFindings(ours, project)),
  );
  const firings = await firing;
  for (const { entry, diagnosis } of firings)
    if (diagnosis) findings.push(findingAt(entry.source, entry.path, diagnosis));

  const layers = readLayers(project);
  const mendable = findings.length > 0 ? mendingChanges(project) : [];
  const listed = ({ source, path, event, matcher, entry }: Wired, index: number): ListedHook => ({
    source: source.kind,
    file: displayPath(project, source.document.file),
    line: source.lineOf(path),
    event,
    matcher,
    does: describeEntry(entry),
    inEffect: isLoaded(source),
    stock: inspected[index] && stockFor(inspected[index]),
    sampleMs: firings.find((each) => each.entry.path === path)?.ms,
    switchedOff: runnerCall(entry)?.hooks.filter((name) => switchedOffBy(name, layers, [source.kind])),
  });
  return {
    ok: findings.every(({ severity }) => severity === "note"),
    clientVersion: version ?? null,
    hooks: wirings.map(listed),
    ways: waysIn(sources, project, version),
    findings: tidied(findings, project),
    verified: verified.map((file) => displayPath(project, file)),
    mendable: mendable.map(({ path }) => displayPath(project, path)),
  };
}

export async function doctor(call: Call): Promise<number> {
  const { project, flags, print } = call;
  if (flags.fix) await mendSettings(call, flags.json ? console.error : print);
  const report = await examine(project, flags.managed as string | undefined);
  print(flags.json ? JSON.stringify(report, null, 2) : reportText(report));
  return report.ok ? 0 : 1;
}
