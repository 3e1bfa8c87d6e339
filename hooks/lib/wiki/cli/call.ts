/** What every command takes from its call. */
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { commandLine } from "../../system/command-line.ts";
import { UsageError } from "../../system/errors.ts";
import { wrap } from "../../system/text.ts";
import type { Call } from "../commands.ts";
import { findVault, namedVault, SCENE_NAME, type Vault, type VaultSettings } from "../vault.ts";

export function textFlag({ flags }: Call, name: string): string | undefined {
  return flags[name] as string | undefined;
}

export function limitFlag(call: Call, usual: number): number {
  const limit = Number(textFlag(call, "limit") ?? usual);
  if (!Number.isInteger(limit) || limit < 1) throw new UsageError("--limit must be a whole number above 0.");
  return limit;
}

export function settingsOf(call: Call): VaultSettings {
  const scene = textFlag(call, "scene") ?? call.options.scene;
  if (!SCENE_NAME.test(scene))
    throw new UsageError(`--scene: "${scene}" must be one word, such as research.`);
  const folder = textFlag(call, "vault");
  const vault = folder?.startsWith("~") ? folder : folder && resolve(folder);
  return { project: call.project, options: { vault: vault || call.options.vault, scene } };
}

export function vaultOf(call: Call): Vault {
  const settings = settingsOf(call);
  const vault = findVault(settings);
  if (vault) return vault;
  const { root } = namedVault(settings);
  const init = commandLine(call.script, "init", ...(call.flags.vault ? ["--vault", root] : []));
  throw new Error(`There is no vault in ${root}. To make one: ${init}`);
}

/** A lone - stands for standard input, by which text can pass without a shell reading it. */
export async function wordsOf(args: string[]): Promise<string> {
  return args.length === 1 && args[0] === "-" ? text(process.stdin) : args.join(" ");
}

export function report({ flags, print }: Call, data: object, lines: string[]): void {
  const whole = lines.join("\n");
  // In a pipe, one fault is one line.
  print(flags.json ? JSON.stringify(data, null, 2) : process.stdout.isTTY ? wrap(whole) : whole);
}
