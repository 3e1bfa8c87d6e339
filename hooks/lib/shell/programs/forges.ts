/** Code hosts, version control other than git, and package registries. */
import type { Loss } from "../analysis.ts";
import type { Handler, Handlers } from "../call.ts";
import { isDeletingMutation } from "./requests.ts";
import { allOf, destroys, isPreview, loseTo, onSubcommand } from "./subcommands.ts";

const HOSTED: Loss = {
  what: "something on the code host or registry that cannot be restored from here",
  instead: "Close or archive it instead, or let the person confirm.",
};

// Deleting these is harmless, since one API call puts them back.
const REPLACEABLE =
  /\/(?:labels|reactions|assignees|requested_reviewers|caches?|starred|subscription|lock)\b/;

const api: Handler = (call) => {
  const valued = "-X --method -H --header -f --raw-field -F --field -q --jq --input --hostname";
  const args = call.parse(valued);
  const [verb, endpoint = ""] = args.operands;
  if (verb !== "api" || isPreview(call.args)) return;
  const method = args.value("-X --method")?.toUpperCase();
  const fields = args.values("-f --raw-field -F --field").join("\n");
  const deletes = method === "DELETE" && !REPLACEABLE.test(endpoint);
  const rewrites = endpoint.includes("/git/refs/") && /^force=true$/m.test(fields);
  const mutates = endpoint === "graphql" && isDeletingMutation(fields);
  if (deletes || rewrites || mutates) loseTo(call, [verb, endpoint], HOSTED);
};

const publish: Handler = (call) => {
  const fromFile = "-F --body-file --notes-file";
  const texts = "-b --body -d --desc --description -f --filename -m --message -n --notes -t --title";
  const { operands, values } = call.parse(`${fromFile} ${texts}`);
  call.upload([...operands, ...values(fromFile), "-"]);
  call.command.publishes = true;
};

export default {
  "gh glab": allOf(
    destroys(
      HOSTED,
      "repo|project|release|issue|gist|snippet|secret|variable|codespace|cs|run|mr|ssh-key|gpg-key delete(-asset)?|remove",
      "repo sync --force",
    ),
    api,
    onSubcommand(["gist|release|issue|pr|mr create|upload|edit|comment|note|review"], publish),
    onSubcommand(["pr checkout -f|--force"], (call) => call.run(["git", "checkout", "--force"])),
  ),
  bfg: destroys(
    { what: "the history as it is now", instead: "Run it on a fresh clone." },
    "-[bBDp].*|--(delete|strip|replace).*",
  ),
  "jj hg sl": destroys(
    { what: "changes that may have no other copy", instead: "Commit or shelve them first." },
    "revert|purge|clean|strip|abandon|restore",
    "update|up|goto -C|--clean",
  ),
  cargo: allOf(
    destroys(HOSTED, "yank !--undo"),
    onSubcommand(["sqlx"], (call) => call.run(call.args)),
  ),
} satisfies Handlers;
