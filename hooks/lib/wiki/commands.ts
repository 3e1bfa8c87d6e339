/** The commands' declarations. What they do is loaded only when one is called. */
import type { Command, CommandContext, Flag } from "../api/commands.ts";
import type { Limits } from "./sources/receive.ts";
import type { VaultSettings } from "./vault.ts";

type WikiOptions = VaultSettings["options"] & Limits;
export type Call = CommandContext<WikiOptions>;

const vault: Flag = { summary: "The vault, in place of the one that the options name.", value: "dir" };
const json: Flag = { summary: "Print JSON." };
const scene: Flag = { summary: "The scene to file it under.", value: "name" };
const title: Flag = { summary: "The title, in place of the one that it has.", value: "text" };

const writing = (): Promise<typeof import("./cli/writing.ts")> => import("./cli/writing.ts");
const checking = (): Promise<typeof import("./cli/checking.ts")> => import("./cli/checking.ts");

/** The vault's commands, from `search` to `init`. */
export const vaultCommands: Record<string, Command<WikiOptions>> = {
  search: {
    summary:
      "Find pages, best first. With no page to show, it looks in the sources. - reads the words from standard input.",
    operands: "<words...>",
    example: "retry policy",
    flags: {
      sources: { summary: "Search the sources and not the pages." },
      scene: { summary: "Search one scene only.", value: "name" },
      limit: { summary: "The most results. Default: 10.", value: "n" },
      json,
      vault,
    },
    run: async (call) => (await import("./cli/searching.ts")).searchCommand(call),
  },
  capture: {
    summary: "Add a file, a web page or standard input to the sources.",
    operands: "<file|URL|->",
    example: "docs/design.md --scene research",
    flags: { scene, title, json, vault },
    run: async (call) => (await writing()).captureCommand(call),
  },
  distill: {
    summary:
      "Add a Claude Code or Codex conversation to the sources, without its secrets. Default: the running one, or else the last.",
    operands: "[transcript]",
    example: "--title 'Choice of queue'",
    flags: { scene, title, json, vault },
    run: async (call) => (await writing()).distillCommand(call),
  },
  lint: {
    summary: "Find broken links, orphans, bad frontmatter, missing or altered sources and stale pages.",
    example: "--fix",
    flags: {
      fix: { summary: "Mend what takes no judgement, and refresh the index." },
      accept: { summary: "Record that this source was changed or removed on purpose.", value: "file" },
      json,
      vault,
    },
    run: async (call) => (await checking()).lintCommand(call),
  },
  status: {
    summary: "Show the pages, the pending sources and what is stale.",
    example: "--json",
    flags: { json, vault },
    run: async (call) => (await checking()).statusCommand(call),
  },
  index: {
    summary: "Refresh index.md, and record what new and edited pages rest on.",
    example: "",
    flags: { vault },
    run: async (call) => (await checking()).indexCommand(call),
  },
  log: {
    summary: "Add an entry to log.md, or show the last ones. A text of - is read from standard input.",
    operands: "[action] [text...]",
    example: "ingest 'Queue design into retry-policy'",
    flags: { json, vault },
    run: async (call) => (await writing()).logCommand(call),
  },
  init: {
    summary: "Make the vault, or the parts that it lacks.",
    example: "--vault ~/notes",
    flags: { vault },
    run: async (call) => (await writing()).initCommand(call),
  },
};
