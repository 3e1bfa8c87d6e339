import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { type Contender, race, type Suite } from "../measure.ts";
import { type BenchProject, benchProject, cli, commitAll } from "../project.ts";

function settingsWith(entries: number): string {
  const group = (index: number): object => ({
    matcher: "Bash",
    hooks: [{ type: "command", command: `echo ${index}` }],
  });
  const groups = Array.from({ length: entries }, (_, index) => group(index));
  return JSON.stringify({ hooks: { PreToolUse: groups } }, null, 2);
}

function usualProject(scratch: string, name: string): BenchProject {
  const project = benchProject(scratch, name, { "package.json": "{}", "tsconfig.json": "{}" });
  commitAll(project);
  // With the real client on PATH, the look at its version is part of the time.
  project.env.PATH = `${resolve("test/e2e/node_modules/.bin")}:${project.env.PATH}`;
  return project;
}

function contenders(scratch: string, entries: number): Contender[] {
  const settings = settingsWith(entries);
  const project = usualProject(scratch, `app-${entries}`);
  const reset = (): void => {
    fs.emptyDirSync(join(project.cwd, ".claude"));
    fs.writeFileSync(join(project.cwd, ".claude/settings.json"), settings);
  };
  const calls = [["install", "typescript-preset"], ["list"], ["update"], ["uninstall"]];
  return calls.map((args, index) => ({
    name: `${args.join(" ")}, beside ${entries} other entries`,
    argv: cli(...args),
    prepare: index === 0 ? reset : undefined,
    ...project,
  }));
}

/** In a project of its own, since each new install starts with a cold code cache. */
function doctor(scratch: string): Contender {
  const project = usualProject(scratch, "checked");
  execFileSync(process.execPath, cli("install", "typescript-preset").slice(1), project);
  return { name: "doctor, with typescript-preset", argv: cli("doctor"), ...project };
}

export default {
  title: "The installer",
  method: "Whole commands, one after the other, in a TypeScript project that has hooks of its own.",
  run(scratch) {
    const all = [...contenders(scratch, 5), doctor(scratch), ...contenders(scratch, 500)];
    const times = race(all, 9, 1);
    return all.map(({ name }, index) => ({ work: name, ms: times[index]!, goalMs: 500 }));
  },
} satisfies Suite;
