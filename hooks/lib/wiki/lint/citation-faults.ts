/** Pages whose cited files are gone, have changed or have been captured anew. */
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { citationsOf, type Page } from "../pages/page.ts";
import { fileHash, successors } from "../sources/ledger.ts";
import { isShared, projectKey } from "../vault.ts";
import {
  type Baseline,
  type BaselineStore,
  pageHash,
  readBaselines,
  shortened,
  writeBaselines,
} from "./baselines.ts";
import type { Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

type Problem = [kind: Fault["kind"], message: string];

interface Evidence {
  survey: Survey;
  newer: Map<string, string>;
  /** In a shared vault a path means something in one project only, so its key starts with that project's. */
  codePrefix: string;
  codeHash: (path: string) => string | undefined;
}

function codeHasher(project: string): Evidence["codeHash"] {
  const hashes = new Map<string, string | undefined>();
  const hashOf = (path: string): string | undefined => {
    if (!existsSync(path)) return undefined;
    return statSync(path).isFile() ? fileHash(path) : "folder";
  };
  return (path) => {
    if (!hashes.has(path)) hashes.set(path, hashOf(resolve(project, path)));
    return hashes.get(path);
  };
}

function checkPage(evidence: Evidence, page: Page, history: Baseline[]): [Baseline, Problem[]] {
  const { survey, newer, codePrefix, codeHash } = evidence;
  const hash = pageHash(page.text);
  const recorded = history.find((baseline) => baseline.hash === hash)?.cites ?? {};
  const earlier = Object.entries(history[0]?.cites ?? {});
  const citations = citationsOf(page).map((entry) => survey.cited(entry, page.file));
  const cites: Baseline["cites"] = {};
  const problems: Problem[] = [];
  for (const { kind, target } of citations) {
    if (kind === "address" || kind === "page") continue;
    const key = kind === "code" ? codePrefix + target : target;
    const owner = codePrefix ? earlier.find(([each]) => each.endsWith(`:${target}`)) : undefined;
    if (owner && owner[0] !== key) {
      cites[owner[0]] = owner[1];
      continue;
    }
    const now = kind === "source" ? survey.sources.get(target) : codeHash(target);
    const then = Object.hasOwn(recorded, key) ? recorded[key] : now ? shortened(now) : owner?.[1];
    const successor = newer.get(target);
    if (then) cites[key] = then;
    if (!now) {
      const mayBeAnotherProjects = kind === "code" && codePrefix && !owner;
      if (!mayBeAnotherProjects)
        problems.push(["missing-source", `it cites ${target}, which does not exist`]);
    } else if (then !== shortened(now)) {
      problems.push(["stale", `${target} has changed since this page was last edited`]);
    } else if (successor && !citations.some((other) => other.target === successor)) {
      problems.push(["stale", `${target} has a newer version, ${successor}`]);
    }
  }
  return [{ file: page.file, hash, cites }, problems];
}

/** Also takes a baseline of every page that is new or has been edited. */
export function citationFaults(survey: Survey, store: BaselineStore): Fault[] {
  const { vault, pages, ledger, sources } = survey;
  const evidence = {
    survey,
    newer: successors(ledger, sources),
    codePrefix: isShared(vault) ? `${projectKey(vault)}:` : "",
    codeHash: codeHasher(vault.project),
  };
  const histories = readBaselines(vault);
  const checked = pages.map((page) => checkPage(evidence, page, histories.get(page.file) ?? []));
  const baselines = checked
    .map(([baseline]) => baseline)
    .filter(({ cites }) => Object.keys(cites).length > 0);
  writeBaselines(vault, baselines, store);
  return checked.flatMap(([{ file }, problems]) =>
    problems.map(([kind, message]) => ({ kind, file, message })),
  );
}
