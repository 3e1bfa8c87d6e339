/** rsync and scp. */
import { basename } from "node:path";
import type { Call, Handlers } from "../call.ts";
import { patternMatcher } from "../patterns.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { copyOver } from "./files.ts";

/** One letter before the colon is a drive. */
const REMOTE = /^(?:[^/@:]+@)?([^/:]{2,}|\0):(.*)/s;
const VALUED = `-e -f -T -B -M -@ --rsh --rsync-path --exclude --include --filter --exclude-from --include-from
  --files-from --backup-dir --suffix --chmod --chown --usermap --groupmap --block-size --max-delete --max-size
  --min-size --max-alloc --partial-dir --temp-dir --compare-dest --copy-dest --link-dest --timeout --contimeout
  --modify-window --compress-choice --compress-level --skip-compress --checksum-choice --checksum-seed --address
  --port --sockopts --outbuf --remote-option --out-format --log-file --log-file-format --password-file --bwlimit
  --stop-after --stop-at --write-batch --only-write-batch --read-batch --protocol --iconv --info --debug --stderr
  --compress-threads --copy-as --early-input`;

/** Deletes what the destination has and the source lacks. */
function mirror(call: Call, from: string, to: string, skips: (name: string) => boolean): void {
  const extra: string[] = [];
  const canCompare = !REMOTE.test(from) && isKnown(from) && isKnown(call.path(to)) && !call.command.remote;
  const isCompared =
    canCompare &&
    call.walk(`${to}/`, ({ path, name, depth }) => {
      if (depth > 0 && skips(name)) return false;
      if (depth === 0 || call.kindOf(`${from}/${path.slice(to.length + 1)}`, false)) return true;
      extra.push(path);
      return false;
    });
  if (!isCompared) return call.affect("delete", `${to}/${UNKNOWN}`, { recursive: true });
  // A missing destination is still reported, so that one outside the project is noticed.
  for (const path of call.kindOf(to) ? extra : [`${to}/*`]) call.affect("delete", path, { recursive: true });
}

function copy(call: Call, from: string, to: string, skips?: (name: string) => boolean): void {
  if (!REMOTE.test(from)) copyOver(call, from, to, skips);
  else if (call.kindOf(to) === "folder") call.affect("edit", `${to}/${UNKNOWN}`);
  else call.affect("overwrite", to);
}

function landing(call: Call, from: string, target: string, isFolder: boolean): string {
  const goesInside = isFolder || target.endsWith("/") || call.kindOf(target) === "folder";
  return goesInside ? `${target}/${basename(from.replace(REMOTE, "$2"))}` : target;
}

function send(call: Call, sources: string[], excludes?: string[]): void {
  const local = sources.filter((from) => !REMOTE.test(from));
  for (const from of local) call.affect("read", from);
  call.upload(local, excludes);
}

function rsync(call: Call): void {
  const { operands, options, has, values } = call.parse(VALUED);
  const target = operands.pop();
  if (target === undefined || has("-n --dry-run --list-only")) return;
  const deletes = options.some(([name]) => /^--del(ete|$)/.test(name)) && !has("-b --backup");
  const excludes = values("--exclude").map((pattern) => patternMatcher(pattern.replace(/^\/|\/\**$/g, "")));
  const skips = (name: string): boolean => excludes.some((matches) => matches(name));
  const [, remote, remotePath] = REMOTE.exec(target) ?? [];
  // With rules that are not read here, there is no telling what goes out of a folder.
  const sendsFolders =
    has("-a -r --archive --recursive") && !has("-f -F -C --filter --exclude-from --files-from");
  if (remote) send(call, operands, sendsFolders ? values("--exclude") : undefined);
  for (const from of operands) {
    const isContents = /(^|\/)\.?$/.test(from);
    const isFolder = operands.length > 1 || call.kindOf(from) === "folder";
    const to = isContents ? (remotePath ?? target) : landing(call, from, remotePath ?? target, isFolder);
    if (remote) {
      if (deletes) call.run(["rm", "-r", `${to || "."}/*`], { remote });
      continue;
    }
    if (deletes && call.kindOf(from) !== "file")
      mirror(call, from, to, has("--delete-excluded") ? () => false : skips);
    // A copy that leaves files out is no backup, so it is made entry by entry.
    if (excludes.length > 0 && call.kindOf(from) === "folder") call.makeFolder(to);
    if (!has("--ignore-existing -b --backup")) copy(call, from, to, skips);
    if (has("--remove-source-files") && !REMOTE.test(from)) call.affect("delete", from, { recursive: true });
  }
}

function scp(call: Call): void {
  const { operands, has } = call.parse("-P -i -o -F -J -c -l -S");
  const target = operands.pop() ?? "";
  if (REMOTE.test(target) || target.startsWith(UNKNOWN)) send(call, operands, has("-r") ? [] : undefined);
  if (!REMOTE.test(target)) for (const from of operands) copy(call, from, landing(call, from, target, false));
}

export default { rsync, scp } satisfies Handlers;
