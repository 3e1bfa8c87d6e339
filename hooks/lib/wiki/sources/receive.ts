/** Reads a file, a URL or standard input, within limits of size and time. */
import { createReadStream, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { addAbortSignal } from "node:stream";
import { messageOf } from "../../system/errors.ts";
import { displayPath, homeFolder, isInside, realPath } from "../../system/paths.ts";
import { secretFileKind } from "../../secrets/secret-files.ts";
import { isShared, type Vault } from "../vault.ts";

export interface Limits {
  captureMegabytes: number;
  captureSeconds: number;
}

export interface Received {
  bytes: Buffer;
  /** The last part of the path. */
  name: string;
  origin?: string;
  /** Only for a download: the Content-Type, and the address after redirects. */
  contentType?: string;
  address?: string;
}

async function collect(chunks: AsyncIterable<Uint8Array>, { captureMegabytes }: Limits): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > captureMegabytes * 2 ** 20) {
      throw new Error(`it is larger than ${captureMegabytes} MB (the option wiki.captureMegabytes)`);
    }
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

async function download(url: URL, limits: Limits, signal: AbortSignal): Promise<Received> {
  if (url.username || url.password)
    throw new Error("it holds a password. Download it, then capture the file");
  const accept = "text/markdown, text/html;q=0.9, */*;q=0.8";
  const response = await fetch(url, { signal, headers: { accept } });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trimEnd());
  }
  url.hash = "";
  return {
    bytes: await collect(response.body, limits),
    name: basename(url.pathname) || url.hostname,
    origin: url.href,
    contentType: response.headers.get("content-type") ?? "",
    address: response.url,
  };
}

/** Vaults are committed, so the path names no home folder. In a shared one it has to name the project. */
function fileOrigin(vault: Vault, path: string): string {
  const home = homeFolder();
  if (!isShared(vault) && isInside(vault.project, path)) return displayPath(vault.project, path);
  return home && isInside(home, path) ? `~/${displayPath(home, path)}` : path;
}

async function readFile(vault: Vault, path: string, limits: Limits): Promise<Received> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(stats ? "it is not a file" : "there is no such file");
  if (secretFileKind(path) ?? secretFileKind(realPath(path))) throw new Error("it is a file of secrets");
  const bytes = await collect(createReadStream(path), limits);
  return { bytes, name: basename(path), origin: fileOrigin(vault, path) };
}

export async function receive(vault: Vault, operand: string, limits: Limits): Promise<Received> {
  const signal = AbortSignal.timeout(limits.captureSeconds * 1000);
  try {
    if (operand === "-")
      return { bytes: await collect(addAbortSignal(signal, process.stdin), limits), name: "" };
    if (/^https?:\/\//i.test(operand)) return await download(new URL(operand), limits, signal);
    if (/^[a-z]{2,}:\/\//i.test(operand)) throw new Error("only http and https addresses can be fetched");
    return await readFile(vault, resolve(operand), limits);
  } catch (error) {
    if (signal.aborted) throw new Error(tooSlow(limits));
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    throw (error as Error).cause ? new Error(messageOf((error as Error).cause)) : error;
  }
}

export function tooSlow({ captureSeconds }: Limits): string {
  return `it took longer than ${captureSeconds} s (the option wiki.captureSeconds)`;
}
