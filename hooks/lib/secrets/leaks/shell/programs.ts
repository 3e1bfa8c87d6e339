/** The programs that can print a secret, by how they do it. Any other is taken to use what it reads. */
import type { SimpleCommand } from "../../../shell/analysis.ts";
import { names } from "../../../shell/words.ts";

const PROGRAMS = {
  whole: `cat tac nl less more bat batcat strings xxd od hexdump hd base64 base32 rev sort shuf look uniq column fold fmt
    paste pr expand comm join iconv zcat bzcat xzcat zless view plutil xmllint`,
  compressor: "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd",
  archiver: "tar bsdtar zip",
  passOn: "tee tr envsubst",
  headOrTail: "head tail",
  diff: "diff sdiff colordiff",
  cut: "cut",
  awk: "awk gawk mawk",
  sed: "sed gsed",
  jq: "jq yq",
  xargs: "xargs",
  dd: "dd",
  cp: "cp",
  openssl: "openssl",
  git: "git",
  grep: "grep egrep fgrep zgrep ggrep findstr",
  ripgrep: "rg ag ack",
  oneLiner: "node bun deno python ruby perl php",
  echo: "echo printf print",
  dotenv: "dotenv dotenv-cli dotenvx",
  environment: "env printenv set export declare",
  credentialTool: "gh gcloud aws az security kubectl heroku op vault sops rails",
  compose: "docker podman docker-compose podman-compose",
};

export const TERMINAL = /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/;

export type PrinterKind = keyof typeof PROGRAMS;

const KINDS = new Map<string, PrinterKind>();
for (const [kind, list] of Object.entries(PROGRAMS)) {
  for (const name of names(list)) KINDS.set(name, kind as PrinterKind);
}

export function printerKind(name: string): PrinterKind | undefined {
  return KINDS.get(name.startsWith("python") ? "python" : name.toLowerCase());
}

/** False for a command that can only pass on what it is piped. A line of those needs no closer look. */
export function mayBringInSecrets({
  name,
  words,
  text,
  stdin,
  redirections,
  upload,
}: SimpleCommand): boolean {
  if (stdin?.file || upload || name === "source" || name === ".") return true;
  if (redirections.some(({ operator }) => operator === "<")) return true;
  const operands = words.slice(1).filter((word) => !word.startsWith("-") && !/^\d+$/.test(word));
  switch (printerKind(name)) {
    case undefined:
      return false;
    case "echo":
      return text.includes("$");
    case "git":
      return (
        operands.length > 1 &&
        operands.some((word) =>
          ["show", "diff", "log", "blame", "cat-file", "grep", "credential"].includes(word),
        )
      );
    case "grep":
      return operands.length > 1 || !stdin || words.some((word) => /^-\w*[rRe]|^--(?:re|de)/.test(word));
    case "oneLiner":
      return !!stdin?.text || words.some((word) => word.startsWith("-"));
    case "whole":
      return operands.length > 0 || (!!stdin && text.includes("$"));
    case "cp":
      return TERMINAL.test(words.at(-1)!);
    case "compose":
      return operands.includes("config");
    case "environment":
    case "ripgrep":
      return true;
    default:
      return operands.length > 0;
  }
}

/** The command can print nothing but the files among its words, and what it is piped. */
export function readsOnlyOperands({ name, stdin, text }: SimpleCommand): boolean {
  return (
    !stdin?.file &&
    !(stdin && text.includes("$")) &&
    ["whole", "headOrTail", "diff", "cut", "awk", "sed", "jq"].includes(printerKind(name) ?? "")
  );
}
