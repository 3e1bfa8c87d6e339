/** Disks, volumes, accounts and schedules. */
import type { Loss } from "../analysis.ts";
import type { Handler, Handlers } from "../call.ts";
import { UNKNOWN } from "../words.ts";
import { destroys, onSubcommand, type Patterns } from "./subcommands.ts";

const DISK: Loss = {
  what: "everything on a disk or volume",
  instead: "If that is really wanted, the person should run it themselves.",
  catastrophic: true,
};
const SNAPSHOT: Loss = {
  what: "a dataset, a snapshot or the changes since it",
  instead: "Let the person confirm which one.",
};
const ACCOUNT: Loss = {
  what: "an account, its files or its keys",
  instead: "Back them up, or lock the account.",
};
const SCHEDULE: Loss = {
  what: "every job in the crontab",
  instead: "Keep the other jobs: (crontab -l; echo ...) | crontab -",
};

const DEVICE = /^\/dev\//;

/** Writes over the devices that it is given. Without a device, its target is an image file. */
function formats(...patterns: Patterns): Handler {
  return onSubcommand(patterns, (call) => {
    const valued = "-t --type -L -b -d -E -O -U -i -m";
    const operands = call.command.name.startsWith("mk") ? call.parse(valued).operands : [];
    const devices = call.args.filter((word) => DEVICE.test(word));
    const images = operands.length ? operands.slice(0, 1) : call.args.filter((word) => /[/.\0]/.test(word));
    for (const target of devices.length ? devices : images) call.affect("overwrite", target);
  });
}

const crontab: Handler = (call) => {
  const args = call.parse("-u");
  if (args.has("-l -e -h --help -T -V")) return;
  const isFromPipe = (args.operands[0] ?? "-") === "-";
  const keepsOldJobs = call.input()?.includes(UNKNOWN) ?? true;
  if (args.has("-r") || (isFromPipe ? !keepsOldJobs : args.operands[0] === "/dev/null")) call.lose(SCHEDULE);
};

export default {
  "mkfs mke2fs mkswap mkntfs mkdosfs newfs blkdiscard": formats(".+ !-V|--version"),
  wipefs: formats("-a|--all|-o|--offset !-n|--no-act"),
  "fdisk gdisk cfdisk sfdisk": formats(".+ !-l|--list|-d|--dump|-J|--json|-s|-F|-V|-n|--no-act"),
  sgdisk: formats("-[Zzod]|--(zap|zap-all|clear|delete) !-P"),
  parted: formats("** mklabel|mktable|mkpart|rm|resizepart"),
  cryptsetup: formats("luksFormat|luksErase|erase"),
  badblocks: formats("-w"),
  hdparm: formats("--security-erase(-enhanced)?"),
  mdadm: formats("--zero-superblock|--create|-C"),
  nvme: formats("format|sanitize"),
  "pvcreate pvremove lvremove vgremove lvreduce": destroys(DISK, ".+ !-t|--test"),
  diskutil: destroys(
    DISK,
    "erase\\w+|\\w+Erase|zeroDisk|randomDisk|partitionDisk|reformat",
    "apfs (delete|erase)\\w+",
  ),
  zpool: destroys(DISK, "destroy|labelclear"),
  zfs: destroys(SNAPSHOT, "destroy|rollback !-n"),
  "userdel deluser": destroys(ACCOUNT, "-r|--remove(-home|-all-files)?"),
  "pass gopass": destroys(ACCOUNT, "rm|remove|delete"),
  crontab,
} satisfies Handlers;
