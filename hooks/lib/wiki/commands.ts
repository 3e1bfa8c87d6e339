/** The commands' declarations. What they do is loaded only when one is called. */
import type { Command, CommandContext, Flag } from "../api/hook.ts";
import type { Limits } from "./sources/receive.ts";
import type { VaultSettings } from "./vault.ts";

type WikiOptions = VaultSettings["options"] & Limits;
export type Call = CommandContext<WikiOptions>;

const vault: Flag = { summary: "The vault, in place of the one that the options name.", value: "dir" };
const json: Flag = { summary: "Print JSON." };
const scene: Flag = { summary: "The scene to file it under.", value: "name" };
const title: Flag = { summary: "The title, in place of the one that it has.", value: "text" };

const writing = (): Promise<typeof import("./cli/writing.ts")> => import("./cli/writing.ts");
const capturing = (): Promise<typeof import("./cli/capturing.ts")> => import("./cli/capturing.ts");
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
    summary: "Add files, folders of documents, web pages, a site or standard input to the sources.",
    operands: "<file|folder|URL|-...>",
    example: "docs/design.md --scene research",
    flags: {
      site: { summary: "Take every page at or below each URL, by sitemap and links, as robots.txt allows." },
      limit: { summary: "The most pages of a site, or documents of a folder. Default: 100.", value: "n" },
      scene,
      title,
      json,
      vault,
    },
    run: async (call) => (await capturing()).captureCommand(call),
  },
  remove: {
    summary: "Take out sources that were captured by mistake. No page may cite them.",
    operands: "<source...>",
    example: "raw/team/sign-in-2030-01-31.md",
    flags: { vault },
    run: async (call) => (await capturing()).removeCommand(call),
  },
  distill: {
    summary:
      "Add a Claude Code or Codex conversation to the sources, without its secrets. Default: the running one, or else the last.",
    operands: "[transcript]",
    example: "--title 'Choice of queue'",
    flags: { scene, title, json, vault },
    run: async (call) => (await capturing()).distillCommand(call),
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
  review: {
    summary: "State that these pages agree with what they cite, so that they are no longer stale.",
    operands: "<page...>",
    example: "retry-policy",
    flags: { json, vault },
    run: async (call) => (await checking()).reviewCommand(call),
  },
  coverage: {
    summary: "Show, by folder, which of the project's files the pages cite. Paths start at the project.",
    operands: "[path...]",
    example: "src",
    flags: { limit: { summary: "The most folders. Default: 40.", value: "n" }, json, vault },
    run: async (call) => (await import("./cli/coverage.ts")).coverageCommand(call),
  },
  status: {
    summary: "Show the pages, the pending sources and what is stale.",
    example: "--json",
    flags: { json, vault },
    run: async (call) => (await checking()).statusCommand(call),
  },
  index: {
    summary: "Refresh index.md, and record what new citations rest on.",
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
