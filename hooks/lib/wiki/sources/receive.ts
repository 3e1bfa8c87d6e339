/** Reads a file, a URL or standard input, within limits of size and time. */
import { createReadStream, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { unescape } from "node:querystring";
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

/** Says why an address may not be asked for. */
export type Screen = (url: URL) => string | undefined;

/** The name that servers and robots.txt know this program by. */
export const AGENT = "hookpack";
const MAX_REDIRECTS = 20;
const ONLY_HTTP = "only http and https addresses can be fetched";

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

/** Runs `read` within the time limit, and words its failure. */
async function timed(limits: Limits, read: (signal: AbortSignal) => Promise<Received>): Promise<Received> {
  const signal = AbortSignal.timeout(limits.captureSeconds * 1000);
  try {
    return await read(signal);
  } catch (error) {
    if (signal.aborted) throw new Error(tooSlow(limits));
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    throw (error as Error).cause ? new Error(messageOf((error as Error).cause)) : error;
  }
}

/** Follows redirects itself, so that `screen` sees each address before it is asked for. */
async function request(url: URL, signal: AbortSignal, screen?: Screen, redirects = 0): Promise<Response> {
  if (url.username || url.password)
    throw new Error("it holds a password. Download it, then capture the file");
  const objection = /^https?:$/.test(url.protocol) ? screen?.(url) : ONLY_HTTP;
  if (objection) throw new Error(objection);
  // A site is walked by its menus, which a page in Markdown lacks.
  const accept = `${screen ? "text/html, text/markdown" : "text/markdown, text/html"};q=0.9, */*;q=0.8`;
  const response = await fetch(url, { signal, redirect: "manual", headers: { accept, "user-agent": AGENT } });
  if (response.ok && response.body) return response;
  await response.body?.cancel();
  const next = response.status < 400 && response.headers.get("location");
  if (!next) throw new Error(`the server answered ${response.status} ${response.statusText}`.trimEnd());
  if (redirects === MAX_REDIRECTS) throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  return request(new URL(next, url), signal, screen, redirects + 1);
}

export function download(address: string, limits: Limits, screen?: Screen): Promise<Received> {
  return timed(limits, async (signal) => {
    const url = new URL(address);
    url.hash = "";
    const response = await request(url, signal, screen);
    return {
      bytes: await collect(response.body!, limits),
      name: unescape(basename(url.pathname)) || url.hostname,
      origin: url.href,
      contentType: response.headers.get("content-type") ?? "",
      address: response.url,
    };
  });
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
  if (/^[a-z]{2,}:\/\//i.test(operand)) return download(operand, limits);
  if (operand !== "-") return readFile(vault, resolve(operand), limits);
  return timed(limits, async (signal) => ({
    bytes: await collect(addAbortSignal(signal, process.stdin), limits),
    name: "",
  }));
}

export function tooSlow({ captureSeconds }: Limits): string {
  return `it took longer than ${captureSeconds} s (the option wiki.captureSeconds)`;
}
