/** Kubernetes, and the tools that build and tear down infrastructure. */
import type { Loss } from "../analysis.ts";
import type { Handler, Handlers } from "../call.ts";
import { isKnown } from "../words.ts";
import { allOf, destroys, fetchTo, isPreview, loseTo, onSubcommand } from "./subcommands.ts";

const CLUSTER: Loss = {
  what: "resources in a cluster, and any data that they hold",
  instead: "Preview it with --dry-run, and let the person confirm the cluster and namespace.",
};
const INFRASTRUCTURE: Loss = {
  what: "deployed infrastructure or its recorded state",
  instead: "Show the person a plan or preview first.",
};

const KUBECTL_VALUED = `-n --namespace --context --cluster --kubeconfig --user --as -s --server --token -c --container
  -l --selector --field-selector -f --filename -k --kustomize -o --output --grace-period --timeout -v`;
// Kubernetes makes these resources again by itself, or at the next `apply`.
const REPLACEABLE = /^(?:po|pods?|jobs?|rs|replicasets?|events?)(?:\/|$)/;

const deletesOrExecutes: Handler = (call) => {
  const args = call.parse(KUBECTL_VALUED);
  const [verb, ...targets] = args.operands;
  if (verb === "exec" || verb === "rsh") {
    const command = args.operands.slice(args.dashes ?? 2);
    if (command.length) call.run(command, { remote: targets[0] });
  }
  if (verb === "cp" && targets[0]?.includes(":")) fetchTo(call, targets[0], targets[1] ?? "-");
  else if (verb === "cp") call.upload(targets.slice(0, 1), []);
  if (verb !== "delete" || isPreview(call.args)) return;
  const kinds = targets[0]?.includes("/") ? targets : (targets[0] ?? "").split(",");
  const isRestart = kinds.every((kind) => isKnown(kind) && REPLACEABLE.test(kind));
  if (!isRestart || args.has("--all -A --all-namespaces")) loseTo(call, args.operands.slice(0, 2), CLUSTER);
};

const terraform = destroys(
  INFRASTRUCTURE,
  "(run-all|run|stack) destroy",
  "destroy|destroy-all",
  "** apply --?destroy(=true)?|--?replace(=.*)?",
  "state rm|push",
  "workspace delete --?force",
);

/** With no saved plan, nobody has seen what an apply will replace or remove. */
const appliesUnseen = onSubcommand(
  ["** apply --?auto-approve(=true)? !--?refresh-only|--?destroy"],
  (call, words) => {
    // Any option may have one dash or two, and these may have their value in the next word.
    const valued = call.args
      .filter((word) => /^--?(?:var|target|exclude|replace|state|backup|lock-|par|dep)/.test(word))
      .join(" ");
    if (call.parse(valued, { singleDash: true }).operands.at(-1) === "apply")
      loseTo(call, words, INFRASTRUCTURE);
  },
);

const ansible: Handler = (call) => {
  const args = call.parse("-a --args -m --module-name -i --inventory -u -e -l");
  const text = args.value("-a --args");
  if (!text || args.has("-C --check")) return;
  const module = args.value("-m --module-name")?.split(".").at(-1) ?? "command";
  const remote = args.operands[0] ?? "hosts";
  const absent = /\bstate=absent\b/.test(text) && /\b(?:path|dest)=(\S+)/.exec(text)?.[1];
  if (/^(?:command|shell|raw)$/.test(module)) call.script(text, { remote });
  else if (module === "file" && absent) call.run(["rm", "-rf", absent], { remote });
};

export default {
  "kubectl oc k kubecolor": allOf(
    deletesOrExecutes,
    destroys(CLUSTER, "replace --force", "apply --prune", "drain"),
  ),
  "microk8s k3s minikube": (call) => {
    const [verb, ...rest] = call.args;
    if (verb === "kubectl") return call.run([verb, ...rest.slice(rest[0] === "--" ? 1 : 0)]);
    return destroys(CLUSTER, "delete|reset")(call);
  },
  "helm helmfile": destroys(CLUSTER, "uninstall|delete|del|un|destroy"),
  "flux istioctl": destroys(CLUSTER, "** delete|uninstall"),
  "kubeadm talosctl": destroys(CLUSTER, "reset"),
  "terraform tofu terragrunt tf": allOf(terraform, appliesUnseen),
  pulumi: destroys(
    INFRASTRUCTURE,
    "destroy|down|dn",
    "stack rm",
    "state delete",
    "up|update -y|--yes|-f|--skip-preview !--plan(=.*)?",
  ),
  "serverless sls sst kamal": destroys(INFRASTRUCTURE, "remove"),
  amplify: destroys(INFRASTRUCTURE, "delete", "env remove"),
  azd: destroys(INFRASTRUCTURE, "down"),
  "vault bao": destroys(INFRASTRUCTURE, "** delete|destroy", "secrets|auth disable"),
  ansible,
} satisfies Handlers;
