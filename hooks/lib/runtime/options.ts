/** Options are layered key by key: user, then project, then local. A bad key never takes good ones with it. */
import { dirname, join } from "node:path";
import { parse, type ParseError } from "jsonc-parser";
import { messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { type AnyHook, failsClosed, type OptionTrust } from "../api/hook.ts";
import { userConfigFolder } from "../system/paths.ts";
import { clientWorktree } from "../project/project.ts";
import { isRecord } from "../system/records.ts";
import { suggestion } from "../system/text.ts";
import { isCommitted } from "./trust.ts";
import { validate } from "./validate.ts";

export type Scope = "user" | "project" | "local";
type Section = Record<string, unknown>;

export interface Layer {
  scope: Scope;
  file: string;
  sections: Section;
  text?: string;
  /** The project that the file came with. The person's own files have none. */
  committedIn?: string;
  problem?: string;
}

export interface ResolvedOptions {
  enabled: boolean;
  options: Section;
  problems: string[];
  /** The project's keys that were ignored because the person installed the hook. */
  overruled: string[];
}

function optionFiles(project: string): Omit<Layer, "sections">[] {
  const userFolder = userConfigFolder();
  // A worktree has its own copy of committed files, but not of personal ones.
  const checkout = clientWorktree(project)?.main ?? project;
  const plugin = process.env.CLAUDE_PLUGIN_ROOT;
  const projectFile = join(project, ".claude/hookpack.json");
  // In the home folder, the project's file is the user's.
  const isHome = !!userFolder && projectFile === join(userFolder, "hookpack.json");
  return [
    // A plugin's own options are the defaults for its hooks. Like the project's, they are not personal.
    ...(plugin ? [{ scope: "project" as const, file: join(plugin, "hookpack.json") }] : []),
    ...(userFolder ? [{ scope: "user" as const, file: join(userFolder, "hookpack.json") }] : []),
    ...(isHome ? [] : [{ scope: "project" as const, file: projectFile, committedIn: project }]),
    { scope: "local", file: join(checkout, ".claude/hookpack.local.json") },
  ];
}

/** jsonc-parser's `ParseErrorCode.InvalidEscapeCharacter`, which exists only as a type. */
const BAD_ESCAPE = 15 as ParseError["error"];

function parseSections(text: string): Section {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const hint =
      errors[0].error === BAD_ESCAPE
        ? "a backslash must be doubled"
        : "it must be UTF-8, and may have comments";
    throw new Error(`it is not valid JSON at line ${line} (${hint})`);
  }
  if (!isRecord(value)) throw new Error("it must hold a JSON object");
  return value;
}

export function readLayers(project: string): Layer[] {
  return optionFiles(project).map((layer) => {
    const { scope, file } = layer;
    try {
      const text = readText(file);
      const cameWithProject = scope === "local" && text && isCommitted(file, dirname(dirname(file)));
      return {
        ...layer,
        text,
        sections: parseSections(text ?? ""),
        ...(cameWithProject && { committedIn: project }),
      };
    } catch (error) {
      return { scope, file, sections: {}, problem: `${file} is ignored: ${messageOf(error)}.` };
    }
  });
}

/** `worker` is the one section that is no hook's. Its bound holds for all projects, so only the user's file sets it. */
export function memoryIn({ scope, sections: { worker } }: Layer): number | undefined {
  const value = scope === "user" && isRecord(worker) && worker.memoryMb;
  return typeof value === "number" && value > 0 ? value : undefined;
}

export function memoryOption(): number | undefined {
  return readLayers(userConfigFolder() ?? "/")
    .map(memoryIn)
    .find(Boolean);
}

export function disabledByEnvironment(hookName: string): boolean {
  return (process.env.HOOKPACK_DISABLE ?? "").split(",").some((name) => name.trim() === hookName);
}

function faultOf(hook: AnyHook, key: string, value: unknown): string | undefined {
  if (key === "enabled") return typeof value === "boolean" ? undefined : "must be true or false.";
  const schemas = hook.options ?? {};
  if (Object.hasOwn(schemas, key)) return validate(schemas[key]!, value).fault;
  return `is not an option.${suggestion(key, [...Object.keys(schemas), "enabled"])}`;
}

const defaultOf = (hook: AnyHook, key: string): unknown => validate(hook.options![key]!, undefined).value;

/** A bad entry does not take a list's good ones with it, unless they would displace a default such as `["*"]`. */
function validEntries(hook: AnyHook, key: string, value: unknown, report: (fault: string) => void): unknown {
  if (!Array.isArray(value) || !faultOf(hook, key, value)?.startsWith("at ")) return value;
  if ((defaultOf(hook, key) as unknown[] | undefined)?.length) return value;
  return value.filter((entry, index) => {
    const fault = faultOf(hook, key, [entry]);
    if (fault) report(fault.replace(/^at 0/, `at ${index}`));
    return !fault;
  });
}

function trustIn(
  hook: AnyHook,
  { committedIn }: Layer,
  key: string,
  value: unknown,
): OptionTrust | undefined {
  // Switching on any other hook, such as auto-approve, can loosen.
  if (key === "enabled") return failsClosed(hook) ? "tightens" : undefined;
  const trust = hook.trust?.[key];
  if (typeof trust !== "function") return trust;
  return committedIn ? trust(value as never, committedIn) : undefined;
}

/** Every option's value: the chosen one as its schema reads it, or else its default. */
export function withDefaults({ options = {} }: AnyHook, chosen: Section): Section {
  const all: Section = {};
  for (const [key, schema] of Object.entries(options)) {
    const { value, fault } = validate(schema, chosen[key]);
    if (fault)
      throw new Error(`the option "${key}" ${key in chosen ? fault : "has no default, and is not set."}`);
    if (value !== undefined) all[key] = value;
  }
  return all;
}

/** With `installedByPerson`, committed files are heeded only as far as the hook's `trust` says. */
export function resolveOptions(hook: AnyHook, layers: Layer[], installedByPerson = false): ResolvedOptions {
  const chosen: Section = { enabled: true };
  const problems: string[] = [];
  const overruled: string[] = [];
  for (const layer of layers) {
    const { scope, file, sections, committedIn } = layer;
    const section = sections[hook.name] ?? {};
    if (!isRecord(section)) {
      const keys = ["enabled", ...Object.keys(hook.options ?? {})].join(", ");
      problems.push(`${file}: "${hook.name}" must be an object, with keys among: ${keys}. It is ignored.`);
      continue;
    }
    const isShared = scope === "project" || committedIn !== undefined;
    const isLimited = installedByPerson && committedIn !== undefined;
    for (const [key, written] of Object.entries(section)) {
      const label = `"${hook.name}.${key}"`;
      const ignore = (fault: string, what = "It"): unknown =>
        problems.push(`${file}: ${label} ${fault} ${what} is ignored.`);
      const value = validEntries(hook, key, written, (fault) => ignore(fault, "That entry"));
      const fault = faultOf(hook, key, value);
      const trust = fault ? undefined : trustIn(hook, layer, key, value);
      const current = (): unknown => chosen[key] ?? defaultOf(hook, key);
      if (fault) ignore(fault);
      else if (trust === "personal" && isShared)
        ignore("is personal, so it belongs in an uncommitted hookpack.local.json or your user options.");
      else if (Array.isArray(value) && (trust === "tightens" || (trust === "joins" && !isLimited))) {
        const earlier = (isLimited ? current() : chosen[key]) ?? [];
        // Among path patterns the last match decides, so a project's `!` must not come after the person's.
        chosen[key] = (isShared ? [value, earlier] : [earlier, value]).flat();
      } else if (!isLimited || trust === "harmless" || (trust === "tightens" && value === true)) {
        chosen[key] = value;
      } else if (JSON.stringify(value) !== JSON.stringify(current())) overruled.push(label);
    }
  }
  const { enabled, ...values } = chosen;
  return {
    enabled: enabled === true && !disabledByEnvironment(hook.name),
    options: withDefaults(hook, values),
    problems,
    overruled,
  };
}

/** As `resolveOptions`, but a hook whose options cannot be loaded has an `error`, and can still be off. */
export function tryOptions(
  hook: AnyHook,
  layers: Layer[],
  installedByPerson: boolean,
): ResolvedOptions & { error?: string } {
  try {
    return resolveOptions(hook, layers, installedByPerson);
  } catch (cause) {
    const error = `its options do not load: ${messageOf(cause).split("\n")[0]}`;
    // Without its schemas, every key but `enabled` would be reported as unknown.
    return { ...resolveOptions({ ...hook, options: {} }, layers, installedByPerson), problems: [], error };
  }
}

/** One notice for all that `resolveOptions` overruled. */
export function overruledNotice(overruled: string[]): string[] {
  if (overruled.length === 0) return [];
  return [
    `This project's options can only tighten the hooks that you installed for all projects. Ignored there: ${[...new Set(overruled)].join(", ")}. To use one, copy it to an uncommitted .claude/hookpack.local.json.`,
  ];
}
