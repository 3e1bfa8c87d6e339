/** The parts of the docs that derive from the declarations of hooks and commands. */
import { statSync } from "node:fs";
import type { Usage } from "../../hooks/lib/runtime/commands.ts";
import type { Catalog, CatalogHook, JsonSchema } from "../catalog.ts";
import { VERBS } from "../cli/verbs.ts";
import { readyMadeFile } from "../cli/installation/bundle-file.ts";

const code = (text: string): string => `\`${text}\``;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 ? [head, head.map(() => "---"), ...rows].map(line).join("\n") : "";
}

function typeName(schema: JsonSchema): string {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => code(JSON.stringify(value))).join(", ");
  if (Array.isArray(schema.anyOf)) return (schema.anyOf as JsonSchema[]).map(typeName).join(" or ");
  if (schema.type !== "array") return String(schema.type);
  const items = schema.items as JsonSchema;
  return items.enum ? `list of ${typeName(items)}` : `${typeName(items)}[]`;
}

function events({ events: registrations, observer }: CatalogHook): string {
  const names = new Set(registrations.map(({ event }) => event));
  return `Events: ${[...names].join(", ")}.${observer ? " It also sees every event that another hook handles." : ""}`;
}

function commandTable(commands: (Usage & { name: string })[]): string {
  const rows = commands.map(({ name, summary, operands = "" }) => [
    code(`${name} ${operands}`.trim()),
    summary,
  ]);
  return table(["Command", "Job"], rows);
}

export function verbReference(): string {
  return commandTable(VERBS);
}

const TRUST_NOTES = {
  harmless: " Harmless.",
  tightens: " Tightens.",
  joins: " Joins.",
  personal: " Personal.",
};

function section(hook: CatalogHook): string {
  const options = Object.entries(hook.optionsSchema.properties ?? {}).map(([name, schema]) => [
    code(name),
    typeName(schema),
    "default" in schema ? code(JSON.stringify(schema.default)) : "",
    `${schema.description}${hook.trust[name] ? TRUST_NOTES[hook.trust[name]] : ""}`,
  ]);
  const prefix = hook.groupCommands ? `${hook.name} ` : "";
  const commands = Object.entries(hook.commands)
    .filter(([, { hidden }]) => !hidden)
    .map(([name, usage]) => ({ ...usage, name: prefix + name }));
  return [
    `### ${hook.name}`,
    events(hook),
    table(["Option", "Type", "Default", "Meaning"], options),
    commandTable(commands),
  ].join("\n\n");
}

export function hookReference({ hooks }: Catalog): string {
  const overview = hooks.map(({ name, summary }) => [
    `[${name}](#${name})`,
    summary,
    `${Math.ceil(statSync(readyMadeFile([name], "copy")).size / 10_000) * 10} kB`,
  ]);
  return [table(["Hook", "Job", "Copied script"], overview), ...hooks.map(section)].join("\n\n");
}
