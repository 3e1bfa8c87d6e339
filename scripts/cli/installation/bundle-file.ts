/** The script for a list of hooks. The package holds those of the presets and single hooks ready-made. */
import { resolve } from "node:path";
import { isBeforeCall } from "../../../hooks/lib/runtime/handlers.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { shortHash } from "../../../hooks/lib/system/hash.ts";
import type { Use } from "../../build/unused-parts.ts";
import { type CatalogHook, isOwn } from "../../catalog.ts";
import { knownHooks, packagePath } from "../installed-package.ts";

/** With every stock guard, so that an entry that names one still stops calls if the bundle lacks it. */
function guardNames(hooks: CatalogHook[]): string[] {
  const guards = knownHooks(hooks).filter(({ guard }) => guard);
  return guards.map(({ name }) => name).sort();
}

export function readyMadeFile(names: string[], use: Use): string {
  if (use === "copy") return packagePath("dist/standalone", `${names[0]}.cjs`);
  return packagePath("dist/bundles", names.length === 1 ? names[0]! : shortHash(names.toSorted().join(" ")));
}

export function bundler(): Promise<typeof import("../../build/bundle.ts")> {
  return import("../../build/bundle.ts").catch((error: unknown) => {
    const need = "These hooks have to be bundled, which needs Node 20.19 or later and the rolldown package";
    throw new Error(`${need}: ${messageOf(error)}`);
  });
}

async function build(hooks: CatalogHook[], use: Use): Promise<Buffer> {
  const { bundleHooks } = await bundler();
  const sources = hooks.map(({ name, file }) => ({ name, file: resolve(packagePath(), file) }));
  const asks = hooks.some(({ events }) => events.some(({ event }) => isBeforeCall(event)));
  return Buffer.from(await bundleHooks(sources, guardNames(hooks), { use, asks }));
}

export async function bundleOf(hooks: CatalogHook[], use: Use): Promise<Buffer> {
  const names = hooks.map(({ name }) => name);
  const mayBeReady = use !== "agents" && !hooks.some(isOwn);
  return (mayBeReady && readBytes(readyMadeFile(names, use))) || build(hooks, use);
}
