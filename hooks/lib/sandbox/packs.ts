/**
 * The first copy of a project's small files. Making a file costs far more than its bytes do, so each is read once, for
 * the tree and for a pack that holds the bases of many. Git's objects would not do as bases: filters change them,
 * and the person's `git gc` may drop them.
 */
import { once } from "node:events";
import { closeSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { type Entry, stampOf } from "./entries.ts";
import type { Sandbox, Stamps } from "./store.ts";

/** Fewer files are copied in less time than another thread or process takes to start. */
export const MANY_FILES = 2000;
const MAX_THREADS = 4;

interface Job extends Pick<Sandbox, "root" | "tree" | "packs"> {
  names: string[];
  /** How many of the names the threads have taken. */
  taken: Int32Array;
}

type Copied = [name: string, Stamps][];

/** Other threads run this function's text, so it may use nothing but its parameters and Node's globals. */
function copyShare(load: NodeJS.Require, stamp: typeof stampOf, job: Job, thread: number): Copied {
  const fs = load("node:fs") as typeof import("node:fs");
  const batch = 64;
  const copied: Copied = [];
  const buffer = Buffer.allocUnsafe(1 << 20);
  let [packed, buffered, lastFolder] = [0, 0, ""];

  function flush(): void {
    fs.appendFileSync(`${job.packs}/pack-${thread}`, buffer.subarray(0, buffered));
    [packed, buffered] = [packed + buffered, 0];
  }

  function using<Result>(file: number, work: (file: number) => Result): Result {
    try {
      return work(file);
    } finally {
      fs.closeSync(file);
    }
  }

  function copy(name: string): void {
    const [from, to] = [`${job.root}/${name}`, `${job.tree}/${name}`];
    const real = fs.lstatSync(from, { throwIfNoEntry: false });
    if (!real?.isFile() || real.size > buffer.length) return;
    if (buffered + real.size > buffer.length) flush();
    const size = using(fs.openSync(from, "r"), (file) => fs.readSync(file, buffer, buffered, real.size, 0));
    const folder = to.slice(0, to.lastIndexOf("/"));
    if (folder !== lastFolder) fs.mkdirSync((lastFolder = folder), { recursive: true });
    const own = using(fs.openSync(to, "wx", real.mode), (file) => {
      for (let done = 0; done < size;) done += fs.writeSync(file, buffer, buffered + done, size - done);
      fs.futimesSync(file, real.atimeMs / 1000, real.mtimeMs / 1000);
      const stats = fs.fstatSync(file);
      if (stats.mode === real.mode) return stats;
      // The umask has taken some of it away.
      fs.fchmodSync(file, real.mode);
      return fs.fstatSync(file);
    });
    const place = [thread, packed + buffered, size, real.mode & 0o777].join(" ");
    copied.push([name, { root: stamp(real), tree: stamp(own), packed: place }]);
    buffered += size;
  }

  for (let at; (at = Atomics.add(job.taken, 0, batch)) < job.names.length;)
    job.names.slice(at, at + batch).forEach(copy);
  flush();
  return copied;
}

/**
 * Leaves out links, large files and names that are not UTF-8. No name may lie behind a link.
 * This thread does `meanwhile` before it joins in.
 */
export async function copySmallFiles(
  { root, tree, packs }: Sandbox,
  names: string[],
  meanwhile: () => void,
): Promise<Map<string, Stamps>> {
  const job = { root, tree, packs, names, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const script = `const { parentPort, workerData } = require("node:worker_threads");
parentPort.postMessage((${String(copyShare)})(require, ${String(stampOf)}, ...workerData));`;
  const inWorker = async (thread: number): Promise<Copied> =>
    (await once(new Worker(script, { eval: true, execArgv: [], workerData: [job, thread] }), "message"))[0];
  // Async, so that an error here also waits for the other threads.
  const here = async (): Promise<Copied> => {
    meanwhile();
    return copyShare(createRequire(process.execPath), stampOf, job, 0);
  };
  const workers = names.length < MANY_FILES ? 0 : Math.min(MAX_THREADS, availableParallelism()) - 1;
  const shares = [...Array.from({ length: workers }, (_, index) => inWorker(index + 1)), here()];
  // No thread may still be writing when an error gives up the lock.
  await Promise.allSettled(shares);
  return new Map((await Promise.all(shares)).flat());
}

export function readPacked({ packs }: Sandbox, place: string): Entry {
  const [thread, start, size, mode] = place.split(" ").map(Number) as [number, number, number, number];
  const [bytes, file] = [Buffer.alloc(size), openSync(join(packs, `pack-${thread}`), "r")];
  try {
    if (readSync(file, bytes, 0, size, start) < size) throw new Error(`${packs} is damaged`);
    return { bytes, mode };
  } finally {
    closeSync(file);
  }
}
