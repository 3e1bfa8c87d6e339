import { execFileSync } from "node:child_process";
import { ignoringErrors } from "../../hooks/lib/system/errors.ts";
import { withDescendants } from "../../hooks/lib/system/processes.ts";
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
  const scripts = all.filter(({ command }) => command.includes(`${project}/.claude/hookpack/`));
  return withDescendants(all, scripts);
}

export function endProcesses(space: Workspace): void {
  for (const { pid } of hookpackProcesses(space)) {
    // It may have ended with its parent.
    ignoringErrors(() => process.kill(pid));
  }
}
