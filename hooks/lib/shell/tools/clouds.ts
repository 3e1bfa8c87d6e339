/** Cloud providers, hosting services and remote storage. */
import type { Loss } from "../analysis.ts";
import { parseArguments } from "../arguments.ts";
import type { Tool, ToolTable } from "../tool.ts";
import { sqlLosses } from "./data/sql.ts";
import { loseData, STORED_DATA } from "./data/stores.ts";
import { allOf, destroys, matchSubcommand, type Patterns } from "./subcommands.ts";

const HOSTED: Loss = {
  what: "hosted data or resources",
  instead: "List what it would remove, or use its dry run, and let the person confirm.",
};

const deletes = (...patterns: Patterns): Tool => destroys(HOSTED, ...patterns);

/** The subcommand runs SQL, given in one of `options` or as an operand. */
function queries(pattern: string, options = ""): Tool {
  return (call) => {
    if (!matchSubcommand(call.args, [pattern])) return;
    const args = parseArguments(call.args, { valued: `${options} --file` });
    const texts = [...args.operands, ...args.values(options), ...args.values("--file").map(call.readFile)];
    loseData(call, sqlLosses([...texts, call.input()].join("\n;")));
  };
}

/** The subcommand runs a shell command on the service: the value of `option`, or else the operands. */
function runsRemotely(subcommand: string, option?: string): Tool {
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

/** A sync that deletes from its destination. A local destination is judged as files. */
function mirrors(pattern: string): Tool {
  const hosted = deletes(pattern);
  return (call) => {
    const verbs = matchSubcommand(call.args, [pattern]);
    if (!verbs) return;
    const rest = call.args.slice(call.args.indexOf(verbs.at(-1)!) + 1);
    const valued = "--exclude --include --profile --region --acl --cache-control --transfers -x";
    const destination = parseArguments(rest, { valued }).operands[1];
    if (!destination || /^[\w-]{2,}:/.test(destination)) return hosted(call);
    call.affect("delete", destination, { recursive: true });
  };
}

/** For the tools whose dry run is `-n`. */
function unlessShortPreview(tool: Tool): Tool {
  return (call) => (call.args.includes("-n") ? undefined : tool(call));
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
    queries("rds-data|redshift-data|athena", "--sql --query-string"),
    runsRemotely("ecs execute-command", "--command"),
  ),
  gcloud: allOf(
    deletes(
      "(?!config|auth|help).+ delete",
      "(?!config|auth|help).+ .+ delete|destroy",
      "(?!config).+ .+ .+ delete|destroy",
    ),
    deletes("alpha|beta .+ .+ .+ delete", "storage rm", "sql backups restore"),
    mirrors("storage rsync --delete-unmatched-destination-objects"),
    runsRemotely("compute ssh", "--command"),
  ),
  gsutil: unlessShortPreview(allOf(deletes("rm|rb"), mirrors("rsync -d"))),
  bq: allOf(deletes("rm|truncate", "load|query --replace"), queries("query !--dry_run")),
  az: deletes("** delete|delete-batch|purge", "storage remove"),
  azcopy: deletes("rm|remove", "sync --delete-destination"),
  "doctl hcloud linode-cli scw oci ibmcloud openstack civo vultr-cli exo": deletes(
    "** delete|rm|destroy|terminate",
  ),
  "s3cmd s5cmd mc b2": deletes("rm|rb|del|delete-bucket", "sync|mirror --delete(-removed)?|--remove"),
  rclone: unlessShortPreview(allOf(deletes("purge|delete|deletefile|cleanup"), mirrors("sync"))),
  "restic borg": unlessShortPreview(deletes("forget|delete")),
  heroku: allOf(
    deletes("(\\w+:)*destroy|pg:reset|pg:backups:(restore|delete)|pg:copy|addons:remove"),
    queries("pg:psql|psql", "-c --command"),
    runsRemotely("run"),
  ),
  "fly flyctl": allOf(
    deletes(
      "destroy",
      "apps?|vol(umes?)?|v|machines?|m|postgres|pg|mpg|redis|storage destroy|delete|remove|rm",
    ),
    runsRemotely("ssh console", "-C --command"),
  ),
  "vercel vc": deletes("remove|rm", "projects?|domains?|env|dns|blob|store remove|rm|del"),
  "netlify ntl": deletes("(sites|blobs):delete|env:unset"),
  wrangler: allOf(
    deletes("** delete !--local", "d1 time-travel restore"),
    queries("d1 execute !--local", "--command"),
  ),
  firebase: deletes("[\\w:]+:(delete|remove|destroy)|database:set"),
  supabase: allOf(
    deletes("projects|branches|functions delete", "storage rm"),
    destroys(STORED_DATA, "db reset", "stop --no-backup"),
  ),
  railway: allOf(deletes("delete|down", "volume|environment|project|service delete|rm"), runsRemotely("run")),
  adb: runsRemotely("shell"),
  turso: allOf(deletes("db|group destroy"), queries("db shell")),
  "pscale neon neonctl": deletes("databases?|db|branch(es)?|projects? delete|reset"),
} satisfies ToolTable;
