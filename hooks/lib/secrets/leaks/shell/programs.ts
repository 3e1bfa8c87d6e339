/** The programs that can print a secret, by how they do it. Any other is taken to use what it reads. */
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
