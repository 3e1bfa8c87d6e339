import { execFileSync } from "node:child_process";
import { ignoringErrors } from "../../hooks/lib/system/errors.ts";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";

export interface Process {
  pid: number;
  parent: number;
  megabytes: number;
  command: string;
}

/** Those that run one of the project's installed scripts, and all that they started. */
export function hookpackProcesses({ project }: Workspace): Process[] {
  const listing = execFileSync("ps", ["-Awwo", "pid=,ppid=,rss=,args="], { encoding: "utf8" });
  const all = [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, rss, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    megabytes: Number(rss) / 1024,
    command: command!,
  }));
  const found = new Set(all.filter(({ command }) => command.includes(`${project}/.claude/hookpack/`)));
  for (const { pid } of found) for (const each of all) if (each.parent === pid) found.add(each);
  return [...found];
}

export function endProcesses(space: Workspace): void {
  for (const { pid } of hookpackProcesses(space)) {
    // It may have ended with its parent.
    ignoringErrors(() => process.kill(pid));
  }
}
