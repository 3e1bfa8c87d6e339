/** Programs that bring files from elsewhere: other machines, archives, URLs and patches. */
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { timeoutWithinDeadline } from "../../system/deadline.ts";
import { parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers } from "../handler.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { applyAgentPatch, applyPatch } from "./patches.ts";
import { request } from "./requests.ts";
import { rsync, scp } from "./rsync.ts";

/** Unpacking replaces the files that share a name with a member. `lister` prints the members. */
function unpack(
  call: Call,
  archive: string | undefined,
  folder: string,
  lister: string[],
  stripped = 0,
): void {
  call.makeFolder(folder);
  const file = archive === undefined ? undefined : call.origin(archive);
  const mayCollide = file && call.kindOf(file) === "file" && call.list(folder).length > 0;
  const options = { encoding: "utf8", timeout: timeoutWithinDeadline(2000), maxBuffer: 1 << 24 } as const;
  const listing = mayCollide ? spawnSync(lister[0]!, [...lister.slice(1), file], options).stdout : undefined;
  if (!listing) return call.affect("create", `${folder}/${UNKNOWN}`);
  const members = listing.split("\n").map((member) => member.split("/").slice(stripped));
  for (const top of new Set(members.flatMap((parts) => (parts.length > 1 ? parts[0]! : []))))
    call.makeFolder(`${folder}/${top}`);
  for (const parts of members) if (parts.at(-1)) call.affect("overwrite", `${folder}/${parts.join("/")}`);
}

function pack(call: Call, archive: string, members: string[], keepsAll: boolean, removes: boolean): void {
  for (const member of members) {
    if (keepsAll) call.transfer("archive", member, archive);
    else call.affect("read", member);
    if (removes) call.affect("delete", member, { recursive: true });
  }
}

function tar(call: Call): void {
  const [first = "", ...rest] = call.args;
  // The old style, `tar cfz a.tgz`, has its values after all the letters.
  const modern = first.startsWith("-")
    ? first
    : `-${first.replace("f", "")}${first.includes("f") ? "f" : ""}`;
  const valued = "-f -C -T -X -I --file --directory --exclude --strip-components --files-from";
  const { operands, has, value } = parseArguments([modern, ...rest], { valued });
  const archive = value("-f --file")?.replace(/^-$/, "") || undefined;
  const folder = value("-C --directory") ?? ".";
  if (has("-x --extract --get") && !has("-O --to-stdout")) {
    const fromGit = call.command.stdin?.from?.some(
      ({ words }) => words[0] === "git" && words[1] === "archive",
    );
    if (fromGit && folder === ".") return call.run(["git", "checkout", "HEAD", "--", "."]);
    const keepsOld = has("-k --keep-old-files --skip-old-files");
    unpack(
      call,
      keepsOld ? undefined : archive,
      folder,
      ["tar", "-tf"],
      Number(value("--strip-components") ?? 0),
    );
  } else if (has("-c --create -r -u")) {
    if (archive) call.affect(has("-c --create") ? "overwrite" : "append", archive);
    const members = operands.map((word) => (word.startsWith("/") ? word : `${folder}/${word}`));
    pack(call, archive ?? "/dev/stdout", members, !has("--exclude -X"), has("--remove-files"));
  }
}

function urlName(url: string): string {
  return basename(url.replace(/[?#].*/, ""));
}

function compressor(suffix: string): Handler {
  return (call) => {
    const { operands, has } = call.parse("-S -T");
    if (has("-c --stdout -l -t")) return;
    const expands = has("-d --decompress") || call.command.name.includes("un");
    for (const word of operands) {
      const result = expands ? word.replace(/\.\w+$/, "") : word + suffix;
      if (call.kindOf(word) !== "file" || (call.kindOf(result) && !has("-f --force"))) continue;
      call.transfer(has("-k --keep") ? "copy" : "move", word, result);
    }
  };
}

export default {
  rsync,
  scp,
  "tar bsdtar": tar,
  unzip(call) {
    const { operands, has, value } = call.parse("-d -P");
    if (!has("-l -t -p -c -v -Z"))
      unpack(call, has("-o") ? operands[0] : undefined, value("-d") ?? ".", ["unzip", "-Z1"]);
  },
  zip(call) {
    const { operands, has } = call.parse();
    const [archive, ...members] = operands;
    if (archive === undefined) return;
    call.affect("edit", archive);
    if (!has("-d")) pack(call, archive, members, !has("-x -i") && has("-r -m"), has("-m") && !has("-x -i"));
  },
  curl(call) {
    const data = "-d --data --data-raw --data-binary --data-urlencode --json";
    const valued = `-o -H -X -u -A -e -F -T -b -c -D -m -w -x -C -E -K -r -U -P -Q -t -y -Y -z --output --output-dir --url
      --request --proxy --referer ${data}`;
    const { operands, has, value, values } = call.parse(valued);
    const named = has("-O --remote-name") ? operands.filter((word) => word.includes("://")).map(urlName) : [];
    const folder = value("--output-dir");
    const body = values(data).map((text) =>
      text === "@-" ? call.input(true) : text.startsWith("@") ? call.readFile(text.slice(1)) : text,
    );
    // curl has over a hundred more long options with a value, which is seldom a whole URL.
    const sure = operands.filter(
      (word) => /^\w+:\/\//.test(word) || !call.args[call.args.indexOf(word) - 1]?.startsWith("--"),
    );
    const urls = [...(sure.length > 0 ? sure : operands), ...values("--url")].filter((word) =>
      /[/.:\0]/.test(word),
    );
    request(call, value("-X --request") ?? (has(data) ? "POST" : "GET"), urls, body.join("\n;"));
    for (const word of values("-o --output").concat(named)) {
      if (word !== "-")
        call.affect(has("-C --no-clobber") ? "append" : "overwrite", folder ? `${folder}/${word}` : word);
    }
  },
  wget(call) {
    const { operands, value } = call.parse("-O -P -o --output-document --directory-prefix --method --header");
    request(call, value("--method") ?? "GET", operands, "");
    const output = value("-O --output-document");
    if (output !== undefined) return output === "-" ? undefined : call.affect("overwrite", output);
    // Without -O, a file that is there keeps its name and the download gets another.
    const files = operands.map((url) => `${value("-P --directory-prefix") ?? "."}/${urlName(url)}`);
    for (const file of files) if (isKnown(file) && !call.kindOf(file)) call.affect("create", file);
  },
  dd(call) {
    const operand = (name: string): string | undefined =>
      call.args.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
    const [input, output] = [operand("if"), operand("of")];
    if (input !== undefined) call.affect("read", input);
    if (output === undefined) return;
    const appends = operand("oflag")?.includes("append") && operand("conv")?.includes("notrunc");
    call.affect(appends ? "append" : "overwrite", output, {
      text: /^\/dev\/(null|zero|u?random)$/.test(input ?? "") ? "" : undefined,
    });
  },
  "gzip gunzip": compressor(".gz"),
  "bzip2 bunzip2": compressor(".bz2"),
  "xz unxz": compressor(".xz"),
  "apply_patch applypatch": applyAgentPatch,
  patch(call) {
    const { operands, has, value } = call.parse("-p -i -d -o --input --directory");
    if (has("--dry-run")) return;
    const target = value("-o") ?? operands[0];
    if (target !== undefined) call.affect("edit", target);
    else applyPatch(call, value("-i --input"), value("-d --directory") ?? ".", Number(value("-p") ?? 0));
  },
} satisfies Handlers;
