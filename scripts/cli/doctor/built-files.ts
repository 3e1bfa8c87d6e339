/** Built files are minified, so instead of reading them a person has them compared with the package's. */
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { readState } from "../../../hooks/lib/state/state.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { changedInputs } from "../../../hooks/lib/project/own-sources.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { oneLine } from "../../../hooks/lib/system/text.ts";
import { bundleOf } from "../installation/bundle-file.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { contentHash } from "../installation/file-plan.ts";
import { lockFile } from "../installation/lock.ts";
import { scriptFiles, type ShippedFile } from "../installation/shipped-files.ts";
import { hooksNamed, readCatalog } from "../installed-package.ts";
import { ownHooksAt } from "../own/known-hooks.ts";
import { type Finding, findingAt } from "./finding.ts";
import type { PackEntry } from "./samples.ts";

export interface Comparison {
  script: string;
  /** None when the files are the package's. */
  finding?: Finding;
}

/** What the locks of an install, a plugin and an attachment can say here. */
const recorded = z.object({
  version: z.string(),
  bundles: z.optional(z.array(z.object({ hooks: z.array(z.string()) }))),
});

function differs(folder: string, { name, content }: ShippedFile): boolean {
  const present = readBytes(join(folder, name));
  return present !== undefined && contentHash(present) !== contentHash(content);
}

/** `entries` all start the same script. */
async function compare(entries: PackEntry[], project: string): Promise<Comparison> {
  const { script, wired } = entries[0]!;
  const folder = dirname(script);
  const isCopy = basename(script) !== BUNDLE && !runnerCall(wired.entry);
  const lock = isCopy ? undefined : recorded.safeParse(readState(lockFile(folder))).data;
  const { version } = readCatalog();
  const again =
    wired.source.kind === "plugin" ? "Make the plugin again with hookpack plugin." : "Run: hookpack update";
  const report = (
    problem: string,
    fix: string,
    severity: Finding["severity"],
    consequence = "What it does cannot be told from the package's source.",
  ): Comparison => {
    return { script, finding: findingAt(wired.source, wired.path, { problem, consequence, fix, severity }) };
  };
  if (!isCopy && (basename(script) !== BUNDLE || (lock?.version ?? version) !== version))
    return report(`${displayPath(project, folder)} was built by another version of hookpack.`, again, "note");

  const named = [
    ...entries.flatMap((entry) => entry.hooks),
    ...(lock?.bundles ?? []).flatMap((bundle) => bundle.hooks),
  ];
  const own = isCopy ? [] : ownHooksAt(folder);
  const [stale] = own.flatMap(changedInputs);
  if (stale) {
    const problem = `${displayPath(project, stale)} has changed since its hook was built.`;
    return report(problem, again, "fault", "The old build runs.");
  }
  const hooks = hooksNamed(named, own);
  let expected: ShippedFile[];
  try {
    expected = isCopy
      ? [
          {
            name: basename(script),
            content: hooks.length > 0 ? await bundleOf(hooks, "copy") : Buffer.alloc(0),
          },
        ]
      : await scriptFiles(".", hooks);
  } catch (error) {
    // A teammate needs neither the packages that a hook imports nor the sources of a plugin.
    const problem = `${displayPath(project, script)} cannot be rebuilt here: ${oneLine(messageOf(error))}`;
    return report(problem, "Install the project's packages, to have it compared.", "note");
  }
  const changed = expected.find((file) => differs(folder, file));
  if (!changed) return { script };
  const problem = `${displayPath(project, join(folder, changed.name))} is not what hookpack ${version} builds.`;
  // A copy has no lock to say which version made it.
  return isCopy ? report(problem, "Repeat hookpack copy.", "note") : report(problem, again, "fault");
}

export function compareBuiltFiles(entries: PackEntry[], project: string): Promise<Comparison[]> {
  const scripts = [...new Set(entries.map(({ script }) => script))];
  return Promise.all(
    scripts.map((script) =>
      compare(
        entries.filter((entry) => entry.script === script),
        project,
      ),
    ),
  );
}
