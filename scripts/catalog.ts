/** What the build records about each hook in `dist/catalog.json`, so that the CLI loads none of them. */
import type { Command, OptionTrust, Stage } from "../hooks/lib/api/hook.ts";
import type { Registration } from "../hooks/lib/runtime/handlers.ts";
import type { OwnSource } from "../hooks/lib/project/own-sources.ts";

export interface JsonSchema {
  [keyword: string]: unknown;
  description?: string;
  properties?: Record<string, JsonSchema>;
}

export interface CatalogHook {
  name: string;
  summary: string;
  stage: Stage;
  guard: boolean;
  /** Joins every runner entry, without causing one. */
  observer: boolean;
  events: Registration[];
  optionsSchema: JsonSchema;
  /** By option. One that the hook judges by its value is left out. */
  trust: Record<string, OptionTrust>;
  commands: Record<string, Omit<Command<never>, "run">>;
  groupCommands: boolean;
  /** Takes part in installing, for which the CLI has to load it. */
  hasSetup: boolean;
  /** Its source: relative to the package for a stock hook, else absolute. */
  file: string;
}

/** A hook that a team wrote, as the lock describes it. */
export type OwnHook = CatalogHook & OwnSource;

export const isOwn = (hook: CatalogHook): hook is OwnHook => "inputs" in hook;

/** A name goes into shell text unquoted, and a capital would make it an event's. */
export const HOOK_NAME = /^[a-z][a-z\d]*(-[a-z\d]+)*$/;

export interface Catalog {
  version: string;
  /** In running order. */
  hooks: CatalogHook[];
}
