/** `hookpack/changes/outgoing`: the files that a command line would commit or push. */
import { resolve } from "node:path";
import { repositoryRoot } from "../../project/repository.ts";
import type { Analysis } from "../../shell/analysis.ts";
import { gitList } from "../../shell/git-answers.ts";
import { gitLine } from "../../shell/git-line.ts";
import { isKnown } from "../../shell/words.ts";

/** Absolute paths in the project's working tree, deleted files included. Nothing has been staged yet. */
export function outgoingFiles({ commands }: Analysis, project: string): Record<"commit" | "push", string[]> {
  const root = repositoryRoot(project);
  const files = { commit: new Set<string>(), push: new Set<string>() };
  const added: string[] = [];
  for (const command of commands.filter(({ name, remote }) => name === "git" && !remote)) {
    const { verb, operands, has, folder: named } = gitLine(command);
    const folder = isKnown(named) ? named : project;
    if (!root || repositoryRoot(folder) !== root) continue;
    if (has(verb === "commit" ? "--dry-run" : "-n --dry-run")) continue;
    const pathspecs = operands.length > 0 && operands.every(isKnown) ? operands : [":/"];
    const listed = (...kinds: string[]): string[] =>
      gitList(folder, ["ls-files", "-z", "--full-name", "--exclude-standard", ...kinds, "--", ...pathspecs]);

    if (verb === "add" || verb === "stage") added.push(...listed(has("-u --update") ? "-m" : "-mo"));
    else if (verb === "rm") added.push(...listed("-c"));
    else if (verb === "commit") {
      const staged = gitList(root, ["diff", "--cached", "--name-only", "--no-renames", "-z"]);
      const direct = has("-a --all") || operands.length > 0 ? listed("-m") : [];
      for (const name of [...staged, ...added, ...direct]) files.commit.add(name);
    } else if (verb === "push" && !has("-d --delete")) {
      const log = ["log", "--name-only", "--no-renames", "--no-show-signature", "--format=", "-z"];
      for (const name of [...gitList(root, [...log, "HEAD", "--not", "--remotes"]), ...files.commit])
        files.push.add(name);
    }
  }
  const absolute = (names: Set<string>): string[] => Array.from(names, (name) => resolve(root!, name));
  return { commit: absolute(files.commit), push: absolute(files.push) };
}
