import { EVENTS } from "../client/events.ts";
import { type Wired, wiredIn } from "../client/in-effect.ts";
import { findSources, isLoaded, isSettings, type Source } from "../client/sources.ts";
import { clientVersion } from "../client/version.ts";
import { doubleFindings, switchFindings, unreadFileFindings, versionFindings } from "./across-sources.ts";
import { agentFindings } from "./agents.ts";
import { compareBuiltFiles } from "./built-files.ts";
import { entryFindings } from "./entries.ts";
import { FILE_IGNORED, type Finding, findingAt, findingIn } from "./finding.ts";
import { repeatFindings, strayFindings } from "./misplaced.ts";
import { type Way, waysIn } from "./mod.ts";
import { findsNode } from "./node.ts";
import { setupFindings, optionFindings } from "./options.ts";
import { fireAll, type Firing, type PackEntry, packEntry } from "./samples.ts";
import { programFindings, stockEquivalents } from "./programs.ts";
import { structureFindings } from "./structure.ts";

export interface Examination {
  clientVersion: string | undefined;
  wirings: Wired[];
  /** For each of `wirings`, the stock hooks that do its job. */
  equivalents: string[][];
  ways: Way[];
  firings: Firing[];
  findings: Finding[];
  /** The scripts that are exactly what this package builds. */
  verified: string[];
}

const isOnKnownEvent = ({ event }: Wired): boolean => EVENTS.includes(event);

/** What shows in one file's own text. Only these findings can be mended. */
export function sourceFindings(source: Source): Finding[] {
  // The checks of the structure word the faults of hooks better.
  const voiding = source.voidedBy.filter(({ fault }) => !/^hooks\b|"hooks"/.test(fault));
  const consequence = isSettings(source) ? FILE_IGNORED : "The client loads no hook from this file.";
  return [
    ...voiding.map(({ file, line, fault }) =>
      findingIn(file, line, { problem: fault, consequence, fix: "Correct it." }),
    ),
    ...structureFindings(source),
    ...strayFindings(source),
    ...repeatFindings(source),
    ...wiredIn(source).filter(isOnKnownEvent).flatMap(entryFindings),
  ];
}

function nodeFindings([first]: PackEntry[], sources: Source[]): Finding[] {
  if (!first || findsNode(sources)) return [];
  return [
    findingAt(first.wired.source, first.wired.path, {
      problem: "Neither HOOKPACK_NODE nor PATH leads to Node 20 or later.",
      consequence: "hookpack's guards stop every call, and its other hooks do not run.",
      fix: "Run: hookpack doctor --fix",
    }),
  ];
}

function distinct(findings: Finding[]): Finding[] {
  const byText = new Map(
    findings.map((each) => [[each.file, each.line, each.problem, each.consequence].join(), each]),
  );
  return [...byText.values()].sort((a, b) =>
    a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
  );
}

export async function examine(project: string, managedFolder?: string): Promise<Examination> {
  const sources = findSources(project, managedFolder);
  const wirings = sources.flatMap(wiredIn);
  const live = wirings.filter(isOnKnownEvent).filter(({ source }) => isLoaded(source));
  const own = (await Promise.all(live.map((wired) => packEntry(wired, project)))).filter(
    (each) => each !== undefined,
  );
  const built = await compareBuiltFiles(own, project);
  const verified = built.flatMap(({ script, finding }) => (finding ? [] : script));
  // Any other file may be anybody's code that came with a clone, whatever it calls itself.
  const firing = fireAll(own.filter(({ script, stock }) => stock.length > 0 && verified.includes(script)));
  const version = clientVersion();
  const findings = [
    ...sources.flatMap(sourceFindings),
    ...switchFindings(sources, project),
    ...unreadFileFindings(project),
    ...(version ? versionFindings(wirings, version) : []),
    ...(await Promise.all(wirings.map((wired) => programFindings(wired, project)))).flat(),
    ...(await doubleFindings(wirings, project)),
    ...nodeFindings(own, sources),
    ...(await agentFindings(project)),
    ...(await optionFindings(project)),
    ...(await setupFindings(own, project)),
  ];
  const firings = await firing;
  findings.push(
    ...firings.flatMap((each) => each.findings),
    ...built.flatMap(({ finding }) => finding ?? []),
  );
  const equivalents = await Promise.all(wirings.map((wired) => stockEquivalents(wired, project)));
  const ways = waysIn(sources, project, version);
  return {
    clientVersion: version,
    wirings,
    equivalents,
    ways,
    firings,
    findings: distinct(findings),
    verified,
  };
}
