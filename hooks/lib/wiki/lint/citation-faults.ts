/** Pages whose cited files are gone, have changed or have been captured anew. */
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { memoized } from "../../system/memoized.ts";
import { claimsHash } from "../pages/claims.ts";
import { readPlainText, hashPrefix, type Summary } from "../pages/page.ts";
import { type Citation, citationReader } from "../sources/citations.ts";
import { fileHash, type Ledger, successors } from "../sources/ledger.ts";
import { isShared, projectKey, type Vault } from "../vault.ts";
import {
  type Baseline,
  baselineReader,
  type BaselineStore,
  sinceLastReview,
  writeBaselines,
} from "./baselines.ts";
import type { Fault } from "./lint.ts";

/** Summaries in place of whole pages, so that a session's start can work from the cached catalog. */
interface Contents {
  vault: Vault;
  pages: { file: string; value: Summary }[];
  /** Each source with the hash that it has now. */
  sources: Map<string, string>;
  ledger: Ledger;
}

const REVIEW = "Correct the page, then state that with `review <page>`.";
const CITE_NEWER = "Correct the page, and list that in its sources.";

/** Gives the hash of what a citation names, or undefined if that is gone. Each file is read once. */
function hasher({ vault, sources }: Contents): (citation: Citation) => string | undefined {
  const ofPage = memoized((file) => claimsHash(readPlainText(vault, file)));
  const ofCode = memoized((file) => {
    const path = resolve(vault.project, file);
    if (!existsSync(path)) return undefined;
    return statSync(path).isFile() ? fileHash(path) : "folder";
  });
  return ({ kind, target }) => {
    if (kind === "source") return sources.get(target);
    return kind === "page" ? ofPage(target) : ofCode(target);
  };
}

/** Also takes a baseline of every new citation, and of every page that has been reviewed. */
export function citationFaults(contents: Contents, store: BaselineStore): Fault[] {
  const { vault, pages, ledger, sources } = contents;
  const hashes = new Map(pages.map(({ file, value }) => [file, value.hash]));
  const cited = citationReader(vault, [...sources.keys()], [...hashes.keys()]);
  const [hashOf, historyOf] = [hasher(contents), baselineReader(vault, hashes)];
  const newer = successors(ledger, sources);
  // In a shared vault a path means something in one project only, so its key starts with that project's.
  const codePrefix = isShared(vault) ? `${projectKey(vault)}:` : "";
  const keyOf = ({ kind, target }: Citation): string => (kind === "code" ? codePrefix + target : target);
  const faults: Fault[] = [];

  function check(file: string, page: Summary): Baseline {
    const citations = page.citations.map((entry) => cited(entry, file));
    const history = historyOf(file, citations.map(keyOf));
    const records = sinceLastReview(history, page);
    const earlier = codePrefix ? Object.entries(history[0]?.cites ?? {}) : [];
    // A slip in the frontmatter hides the citations for a while, and must not count as a review.
    const cites: Baseline["cites"] =
      citations.length > 0 ? {} : { ...(page.unreadable && records[0]?.cites) };
    for (const citation of citations) {
      const { kind, target } = citation;
      const key = keyOf(citation);
      if (kind === "address" || target === file || Object.hasOwn(cites, key)) continue;
      const owner = earlier.find(([each]) => each.endsWith(`:${target}`));
      if (owner && owner[0] !== key) {
        cites[owner[0]] = owner[1];
        continue;
      }
      const now = hashOf(citation);
      const recorded = records.find((record) => Object.hasOwn(record.cites, key))?.cites[key];
      const then = recorded ?? (now ? hashPrefix(now) : owner?.[1]);
      const successor = newer.get(target);
      if (then) cites[key] = then;
      if (!now) {
        const mayBeAnotherProjects = kind === "code" && codePrefix && !owner;
        if (!mayBeAnotherProjects)
          faults.push({ kind: "missing-source", file, message: `it cites ${target}, which does not exist` });
      } else if (then !== hashPrefix(now)) {
        faults.push({ kind: "stale", file, message: `${target} has changed`, hint: REVIEW });
      } else if (successor && !citations.some((other) => other.target === successor)) {
        const message = `${target} has a newer version, ${successor}`;
        faults.push({ kind: "stale", file, message, successor, hint: CITE_NEWER });
      }
    }
    const reviewed = page.reviewed || (records[0]?.reviewed ?? "");
    return { file, hash: page.hash, reviewed, cites };
  }

  const baselines = pages
    .map(({ file, value }) => check(file, value))
    .filter(({ cites }) => Object.keys(cites).length > 0)
    .sort((a, b) => (a.file < b.file ? -1 : 1));
  writeBaselines(vault, baselines, store);
  return faults;
}
