/** Programs that pack, unpack and compress files. */
import { timeoutWithinDeadline } from "../../system/deadline.ts";
import { runProgram } from "../../system/run-program.ts";
import { parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers } from "../call.ts";
import { UNKNOWN } from "../words.ts";

/** Unpacking replaces the files that share a name with a member. `lister` prints the members. */
function unpack(
  call: Call,
  archive: string | undefined,
  folder: string,
  lister: string[],
  stripped = 0,
): void {
  call.makeFolder(folder);
  const file = archive === undefined ? undefined : call.at(archive).origin;
  const mayCollide = file && call.kindOf(file) === "file" && call.list(folder).length > 0;
  const options = { encoding: "utf8", timeout: timeoutWithinDeadline(2000), maxBuffer: 1 << 24 } as const;
  const listing = mayCollide ? runProgram(lister[0]!, [...lister.slice(1), file], options).stdout : undefined;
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
      ({ words, remote }) => words[0] === "git" && words[1] === "archive" && remote === call.command.remote,
    );
    if (fromGit && folder === ".") return call.run(["git", "checkout", "HEAD", "--", "."]);
    const replacing = has("-k --keep-old-files --skip-old-files") ? undefined : archive;
    unpack(call, replacing, folder, ["tar", "-tf"], Number(value("--strip-components") ?? 0));
  } else if (has("-c --create -r -u")) {
    if (archive) call.affect(has("-c --create") ? "overwrite" : "append", archive);
    const members = operands.map((word) => (word.startsWith("/") ? word : `${folder}/${word}`));
    pack(call, archive ?? "/dev/stdout", members, !has("--exclude -X"), has("--remove-files"));
  }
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
  "gzip gunzip": compressor(".gz"),
  "bzip2 bunzip2": compressor(".bz2"),
  "xz unxz": compressor(".xz"),
} satisfies Handlers;
