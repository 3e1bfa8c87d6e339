/** Cloud providers, hosting services and remote storage. */

import type { Loss } from "../analysis.ts";
import { parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers } from "../call.ts";
import { UNKNOWN } from "../words.ts";
import { queries, STORED_DATA } from "./data/sql.ts";
import { allOf, destroys, fetchTo, matchSubcommand, onSubcommand, type Patterns } from "./subcommands.ts";
import { DESTROYED, destroysByName } from "./verbs.ts";

const HOSTED: Loss = { ...DESTROYED, what: "hosted data or resources" };

const IS_REMOTE = /^(?:[\w.-]+@)?[\w-]{2,}:/;
const FILTER = /^(?:--(?:(?:ex|in)clude|filter|files-from)|-[xy]$)/;

const deletes = (...patterns: Patterns): Handler => destroys(HOSTED, ...patterns);

/** The subcommand runs a shell command on the service: the value of `option`, or else the operands. */
function runsRemotely(subcommand: string, option?: string): Handler {
  return (call) => {
    const verbs = subcommand.split(" ");
    const start = call.args.findIndex((_, at) => verbs.every((verb, step) => call.args[at + step] === verb));
    if (start < 0) return;
    const valued = `${option ?? ""} -a --app -r --remote -s --service --size -e --environment`;
    const args = parseArguments(call.args.slice(start + verbs.length), { valued, ordered: !option });
    const remote = call.command.name;
    const words = option ? args.values(option) : args.operands;
    if (words.length === 1) call.script(words[0]!, { remote });
    else if (words.length) call.run(words, { remote });
  };
}

/**
 * The `count` operands of the subcommand. These tools have hundreds of options, so a word after one is taken
 * for its value, unless an operand is missing. Then a bucket or a file that exists is the likeliest.
 */
function operandsAfter(call: Call, pattern: string, count = 2): string[] {
  const verb = matchSubcommand(call.args, [pattern])?.at(-1);
  const words = verb ? call.args.slice(call.args.indexOf(verb) + 1) : [];
  const doubt = (word: string, index: number): number => {
    if (!/^-[^=]+$/.test(words[index - 1] ?? "")) return 0;
    if (/^(?:--(?:ex|in)clude|-x)/.test(words[index - 1]!) || /^https?:/.test(word)) return 3;
    return IS_REMOTE.test(word) || call.kindOf(word) ? 1 : 2;
  };
  const ranked = words
    .flatMap((word, index) => (/^-./.test(word) ? [] : { word, index, doubt: doubt(word, index) }))
    .sort((a, b) => a.doubt - b.doubt);
  const chosen = ranked.filter(
    (each, rank) => each.doubt === 0 || (rank < count && (count > 1 || each.doubt === 1)),
  );
  return chosen.sort((a, b) => a.index - b.index).map(({ word }) => word);
}

/** A sync that deletes from its destination. A local destination is judged as files. */
function mirrors(pattern: string): Handler {
  const hosted = deletes(pattern);
  return (call) => {
    const destination = operandsAfter(call, pattern)[1];
    if (!destination || IS_REMOTE.test(destination)) return hosted(call);
    call.affect("delete", destination, { recursive: true });
  };
}

/** Notes the local sources of a subcommand whose destination is remote. */
function uploads(pattern: string): Handler {
  return (call) => {
    const sources = operandsAfter(call, pattern);
    const destination = sources.pop() ?? "";
    const local = sources.filter((word) => !IS_REMOTE.test(word));
    // Each tool has filters of its own, so with any of them there is no telling what goes out of a folder.
    const excludes = call.args.some((word) => FILTER.test(word)) ? undefined : [];
    if (IS_REMOTE.test(destination) || destination.startsWith(UNKNOWN)) call.upload(local, excludes);
  };
}

const uploadsOption = (pattern: string, options: string): Handler =>
  onSubcommand([pattern], (call) => call.upload(call.parse(options).values(options), []));

/** A copy whose destination may be a local file. */
function downloads(pattern: string): Handler {
  return (call) => {
    const sources = operandsAfter(call, pattern);
    const destination = sources.pop() ?? "";
    if (!IS_REMOTE.test(destination)) for (const source of sources) fetchTo(call, source, destination);
  };
}

/** For the tools whose dry run is `-n`. */
function unlessShortPreview(handler: Handler): Handler {
  return (call) => (call.args.includes("-n") ? undefined : handler(call));
}

export default {
  aws: allOf(
    deletes(
      "s3 rm|rb",
      "[\\w-]+ (batch-)?(delete|terminate|purge|deregister)(?!-(message|tags|alarms))(-.*)? !--generate-cli-skeleton",
      "kms schedule-key-deletion",
      "organizations close-account",
    ),
    mirrors("s3 sync --delete"),
    downloads("s3 cp"),
    uploads("s3 cp|mv|sync"),
    uploadsOption("s3api put-object", "--body"),
    queries("rds-data|redshift-data|athena", "--sql --query-string"),
    runsRemotely("ecs execute-command", "--command"),
  ),
  gcloud: allOf(
    destroysByName,
    deletes("deploy .+ delete"),
    mirrors("storage rsync --delete-unmatched-destination-objects"),
    downloads("storage cp"),
    uploads("storage|compute cp|mv|rsync|scp"),
    runsRemotely("compute ssh", "--command"),
  ),
  gsutil: unlessShortPreview(
    allOf(deletes("rm|rb"), mirrors("rsync -d"), downloads("cp"), uploads("cp|mv|rsync")),
  ),
  bq: allOf(deletes("rm|truncate", "load|query --replace"), queries("query !--dry_run")),
  az: allOf(
    deletes("** delete|delete-batch", "** (?!endpoint).+ purge", "storage remove"),
    uploadsOption("storage .+ upload(-batch)?", "-f --file -s --source"),
  ),
  azcopy: allOf(deletes("rm|remove", "sync --delete-destination"), uploads("copy|cp|sync")),
  "s3cmd s5cmd mc b2": allOf(
    destroysByName,
    deletes("rm|rb", "sync|mirror --delete(-removed)?|--remove"),
    uploads("put|cp|sync"),
  ),
  rclone: unlessShortPreview(
    allOf(
      deletes("purge|delete|deletefile|cleanup"),
      mirrors("sync"),
      downloads("copyto"),
      uploads("(copy|move)(to)?|sync"),
    ),
  ),
  "restic borg": unlessShortPreview(deletes("forget|delete", "prune --keep.*|-[dwmyH]")),
  dvc: deletes("destroy", "gc !--dry"),
  heroku: allOf(destroysByName, deletes("pg:(reset|copy)|addons:remove|config:unset"), runsRemotely("run")),
  "fly flyctl": allOf(
    destroysByName,
    deletes("vol|v|machines?|m remove|rm"),
    runsRemotely("ssh console", "-C --command"),
  ),
  "vercel vc": allOf(
    deletes("remove|rm", "projects?|domains?|env|dns|blob|store remove|rm|del"),
    onSubcommand(["env pull"], (call) =>
      call.affect("overwrite", operandsAfter(call, "env pull", 1)[0] ?? ".env.local"),
    ),
  ),
  convex: allOf(destroysByName, deletes("import --replace(-all)?")),
  "hdfs hadoop": deletes("dfs|fs -rm|-rmr", "namenode -format"),
  "netlify ntl": allOf(destroysByName, deletes("env:unset")),
  wrangler: allOf(
    deletes("** delete !--local", "d1 time-travel restore"),
    queries("d1 execute !--local", "--command"),
  ),
  firebase: allOf(destroysByName, deletes("database:set")),
  supabase: allOf(
    destroysByName,
    queries("db query"),
    destroys(STORED_DATA, "migration down", "stop --no-backup"),
  ),
  railway: allOf(destroysByName, deletes("down", "environment|service rm"), runsRemotely("run")),
  adb: runsRemotely("shell"),
  turso: allOf(destroysByName, queries("db shell")),
} satisfies Handlers;
