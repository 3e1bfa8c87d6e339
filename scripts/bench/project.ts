/** A throwaway project to measure in, and the ways to call a hook there. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { readyMadeFile } from "../cli/installation/bundle-file.ts";
import { bundleNamed } from "../cli/installation/bundles.ts";
import { BUNDLE, LOADER } from "../cli/installation/file-names.ts";
import type { Contender } from "./measure.ts";

export interface BenchProject {
  cwd: string;
  /** Nothing else is inherited: NODE_EXTRA_CA_CERTS alone can double a Node start. */
  env: NodeJS.ProcessEnv;
}

export function benchProject(
  scratch: string,
  name: string,
  files: Record<string, string> = {},
): BenchProject {
  const home = join(scratch, "home");
  const cwd = join(home, name);
  fs.outputFileSync(join(home, ".gitconfig"), "[user]\n\tname = Bench\n\temail = bench@example.com\n");
  fs.ensureDirSync(cwd);
  fs.ensureDirSync(join(scratch, "tmp"));
  for (const [file, text] of Object.entries(files)) fs.outputFileSync(join(cwd, file), text);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: join(scratch, "tmp"), CLAUDE_PROJECT_DIR: cwd };
  return { cwd, env };
}

export function commitAll(project: BenchProject): void {
  for (const args of ["init -q -b main", "add -A", "commit -q --allow-empty -m Start"]) {
    execFileSync("git", args.split(" "), project);
  }
}

export function emptyNode(project: BenchProject): Contender {
  const script = join(project.env.TMPDIR!, "empty.cjs");
  fs.writeFileSync(script, "");
  return { name: "empty Node", argv: [process.execPath, script], ...project };
}

const preset = (await bundleNamed("typescript-preset", { scope: "project", project: "." })).hooks;
let presetLoader: string | undefined;

/** As typescript-preset installs them. Other hooks run from the larger bundle of all hooks. */
export function installed(event: string, hooks: string[]): string[] {
  if (!presetLoader) {
    const folder = resolve("node_modules/.cache/hookpack-bench");
    fs.copySync("dist/pack", folder);
    fs.copySync(readyMadeFile(preset), join(folder, BUNDLE));
    presetLoader = join(folder, LOADER);
  }
  const loader = hooks.every((hook) => preset.includes(hook)) ? presetLoader : resolve("dist/pack", LOADER);
  return [process.execPath, loader, event, ...hooks];
}

export const copied = (hook: string): string[] => [process.execPath, resolve(`dist/standalone/${hook}.cjs`)];
export const cli = (...args: string[]): string[] => [process.execPath, resolve("dist/hookpack.cjs"), ...args];

/** Each payload is unique, so that no run stands down for an earlier one. */
export function payload({ cwd }: BenchProject, event: string, fields: object = {}): string {
  const common = { session_id: "bench", cwd, prompt_id: randomUUID(), permission_mode: "default" };
  return JSON.stringify({ ...common, hook_event_name: event, ...fields });
}

export function toolCall(tool: string, input: object): object {
  return { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
}
