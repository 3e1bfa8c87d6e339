/** Docker and its kin. Images and containers can be made again; volumes cannot. */

import type { Loss, Mount } from "../analysis.ts";
import { type Arguments, parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers } from "../call.ts";
import { allOf, destroys, fetchTo, loseTo, matchSubcommand } from "./subcommands.ts";
import { destroysByName } from "./verbs.ts";

const VOLUMES: Loss = {
  what: "the data in container volumes",
  instead: "Leave the volumes in place, or back them up first.",
};
const MACHINE: Loss = {
  what: "a virtual machine and the data in it",
  instead: "Stop it instead, which keeps its disks.",
};

const ENGINE_VALUED = "-H --host -c --context --config -l --log-level -n --namespace --connection";
const COMPOSE_VALUED =
  "-f --file -p --project-name --profile --env-file --project-directory --progress --ansi";
// Most options of `run` take a value, so it is the others that are listed.
const SWITCH =
  /^--(?:rm|detach|interactive|tty|no-\w+|init|privileged|read-only|publish-all|quiet(?:-\w+)?|build|service-ports|use-aliases|remove-orphans|replace|help)$/i;

function parseLaunch(args: string[]): Arguments {
  const long = args.filter((word) => /^--[\w-]+$/.test(word) && !SWITCH.test(word));
  return parseArguments(args, { valued: `-a -c -e -h -l -m -p -u -v -w ${long.join(" ")}`, ordered: true });
}

function mountsOf(args: Arguments): Mount[] {
  const volumes = args.values("-v --volume").map((spec) => spec.split(/(?<!^[a-z]):/i));
  const mounts = args.values("--mount").map((spec) => {
    const field = (name: string): string | undefined => spec.match(`(?:^|,)(?:${name})=([^,]*)`)?.[1];
    return [field("source|src"), field("target|dst|destination"), spec];
  });
  return [...volumes, ...mounts].flatMap(([source, inside, flags]) => {
    if (!source || !inside || /(?:^|,)(?:ro|readonly)(?:,|$)/.test(flags ?? "")) return [];
    return { inside, outside: /^[\w-][\w.-]*$/.test(source) ? undefined : source };
  });
}

/** `exec` and `run`. A throwaway container has nothing to lose but what is mounted in it. */
function launch(call: Call, words: string[], isThrowaway: boolean): void {
  const args = parseLaunch(words);
  const [container, ...rest] = args.operands;
  const command = [...args.values("--entrypoint"), ...rest.slice(rest[0] === "--" ? 1 : 0)];
  if (!container || !command.length || args.has("--help")) return;
  const settings = args.values("-e --env").map((setting) => setting.split(/=(.*)/s, 2) as [string, string?]);
  call.run(command, {
    remote: container,
    cwd: args.value("-w --workdir"),
    env: Object.fromEntries(
      settings.filter((setting): setting is [string, string] => setting[1] !== undefined),
    ),
    mounts: isThrowaway && !args.has("--volumes-from") ? mountsOf(args) : undefined,
  });
}

function copyOut(call: Call, words: string[]): void {
  const [source = "", destination = "-"] = parseArguments(words).operands;
  if (source.includes(":")) fetchTo(call, source, destination);
}

function compose(call: Call, words: string[]): void {
  const args = parseArguments(words, { valued: COMPOSE_VALUED, ordered: true });
  const [verb, ...rest] = args.operands;
  if (verb === "exec" || verb === "run") launch(call, rest, false);
  else if (verb === "cp") copyOut(call, rest);
  else if (matchSubcommand(words, ["down|rm -v|--volumes", "up -V|--renew-anon-volumes"]))
    loseTo(call, call.command.name.endsWith("compose") ? [verb!] : ["compose", verb!], VOLUMES);
}

const engine: Handler = (call) => {
  const { operands } = call.parse(ENGINE_VALUED, { ordered: true });
  const [verb, ...rest] = operands[0] === "container" ? operands.slice(1) : operands;
  if (verb === "cp") return copyOut(call, rest);
  if (verb === "compose") return compose(call, rest);
  if (verb === "exec" || verb === "run") return launch(call, rest, verb === "run");
  const words = matchSubcommand(operands, [
    "volume rm|remove|prune",
    "system prune --volumes",
    "system|machine reset",
    "machine rm",
    "** rm -v|--volumes",
  ]);
  if (words) loseTo(call, verb === "volume" ? operands : words, VOLUMES);
  else if (/^(?:secret|stack|service)$/.test(verb ?? "")) destroysByName(call);
};

export default {
  "docker podman nerdctl finch": engine,
  "docker-compose podman-compose": (call) => compose(call, call.args),
  vagrant: allOf(destroys(MACHINE, "destroy"), (call) => {
    const text = call.parse("-c --command").value("-c --command");
    if (call.args[0] === "ssh" && text) call.script(text, { remote: "the virtual machine" });
  }),
  virsh: destroys(MACHINE, "vol-(delete|wipe)", "undefine --remove-all-storage"),
  VBoxManage: destroys(MACHINE, "unregistervm --delete(-all)?"),
  wsl: allOf(destroys(MACHINE, "--unregister"), (call) => {
    const args = call.parse("-d --distribution -u --user --cd --unregister", { ordered: true });
    call.run(args.operands, { remote: "WSL" });
  }),
} satisfies Handlers;
