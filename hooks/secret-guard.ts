/**
 * Keeps secrets out of the conversation and out of commits. `hookpack/secrets/leaks` finds where a call
 * would leak them. This file decides what happens then, and what is said. No message repeats a secret.
 */
import { stripVTControlCharacters } from "node:util";
import {
  type AfterCall,
  ask,
  type BeforeCall,
  defineHook,
  deny,
  type EventContext,
  followUp,
  listSome,
  type Objection,
  type OptionsOf,
  type OutcomeOf,
  replaceOutput,
  shellQuote,
  strongest,
  tellModel,
  waiveFollowUp,
} from "hookpack";
import type { Credential } from "hookpack/secrets";
import {
  findInOutput,
  findLeaks,
  findPromptLeak,
  HIDDEN,
  type Leak,
  mayShow,
  passesOnHidden,
  type SecretSource,
} from "hookpack/secrets/leaks";
import * as z from "zod/mini";

const options = {
  files: z
    ._default(z.array(z.string()), [])
    .check(z.describe("More files that hold secrets, as in .gitignore.")),
  allow: z
    ._default(z.array(z.string()), [])
    .check(z.describe("Files that may be read and committed whatever they hold, such as test keys.")),
  outputs: z
    ._default(z.boolean(), true)
    .check(z.describe("Hide secrets in what commands and tools give back, before the model reads it.")),
  prompts: z
    ._default(z.boolean(), true)
    .check(z.describe("Hold back a prompt that holds a credential or attaches a secret file.")),
};

/** This word in a prompt sends it as it is. It needs no stored state, so it cannot stop working. */
const SEND_ANYWAY = "#send-secret";

const KEEP_THE_VALUE =
  "Leave the value where it is: change only the text around it, or pass it on with a variable, a pipe or $(...).";

/** What the agent can do in place of seeing a secret. */
function adviceFor({ kind, name }: SecretSource): string {
  const useUnseen = "Let the program that needs it read it, or ask the person.";
  switch (kind) {
    case "environment file":
      return `${useUnseen} \`grep -o '^[A-Za-z_][A-Za-z0-9_ ]*=' ${shellQuote(name)}\` lists its names, and \`>>\` adds a line.`;
    case "settings file":
      return `${useUnseen} grep can show its other lines.`;
    case "search":
      return "Search only the source folders, or leave that file out (grep --exclude, or a glob that starts with !).";
    case "variable":
      return 'To see whether a variable is set, use `test -n "$NAME" && echo set`.';
    case "program":
      return "Pass it straight to the program that needs it, with a pipe or $(...).";
    case "compose file":
      return "`docker compose config --quiet` checks the file and prints nothing.";
    default:
      return useUnseen;
  }
}

function describe(from: SecretSource | Credential[]): string {
  if (!Array.isArray(from)) return `secrets from ${from.name}`;
  const places = from.map(({ kind, line }) => `${kind}, line ${line}`);
  return `${from.length === 1 ? "a real-looking credential" : "real-looking credentials"} (${listSome(places, 3)})`;
}

/** What the model has seen cannot be taken back, so that is refused. The rest is for the person to decide. */
function objectTo(leak: Leak): Objection {
  switch (leak.to) {
    case "conversation":
      return deny(`This would bring ${describe(leak.from)} into the conversation. ${adviceFor(leak.from)}`);
    case "network":
      return ask(`This sends ${describe(leak.from)} over the network.`);
    case "tracked file":
      return ask(
        `This writes ${describe(leak.from)} to ${leak.file}, which git would track. ` +
          "Keep secrets in a file that git ignores, and read them from the environment.",
      );
    case "index":
    case "commit":
      return ask(
        `This ${leak.to === "commit" ? "commits" : "stages"} secrets: ${listSome(leak.files)}. ` +
          "Add such files to .gitignore, and unstage them with `git rm --cached`.",
      );
  }
}

async function run(
  event: BeforeCall,
  context: EventContext<OptionsOf<typeof options>>,
): Promise<Objection | undefined> {
  if (await passesOnHidden(event.call, context))
    return deny(`${HIDDEN} only stands for a secret, and would take the real one's place. ${KEEP_THE_VALUE}`);
  // Files are not worth starting a process after, so only the mod looks at them. Names are not worth even that.
  const shown = context.options.outputs ? await mayShow(event.call, context) : "names";
  if (shown === "anything" && event.name === "PreToolUse") followUp(event, "awaited");
  if (shown === "names") waiveFollowUp();
  return strongest((await findLeaks(event, context)).map(objectTo));
}

async function hide(
  event: AfterCall,
  context: EventContext<OptionsOf<typeof options>>,
): Promise<OutcomeOf<"PostToolUse"> | undefined> {
  const secrets = context.options.outputs ? await findInOutput(event, context) : [];
  if (secrets.length === 0) return;
  const hideOne = (text: string, secret: string): string => text.replaceAll(secret, HIDDEN);
  return {
    // Colour codes go first, since one may stand in the middle of a secret.
    ...replaceOutput((text) => secrets.reduce(hideOne, stripVTControlCharacters(text))),
    ...tellModel(
      `This result held a secret. Wherever you see ${HIDDEN}, the real value is still there. ${KEEP_THE_VALUE}`,
    ),
  };
}

export default defineHook({
  name: "secret-guard",
  summary: "Keeps secrets out of the conversation and out of commits.",
  stage: "guard",
  options,
  trust: { files: "tightens", outputs: "tightens", prompts: "tightens" },
  on: {
    PreToolUse: { tools: ["shell", "read", "grep", "write", "edit", "notebook", "mcp__*"], timeout: 10, run },
    PostToolUse: {
      tools: ["shell", "read", "grep", "note", "mcp__*"],
      timeout: 10,
      background: "awaited",
      run: hide,
    },
    PostToolUseFailure: { tools: ["shell", "mcp__*"], timeout: 10, background: "awaited", run: hide },
    PreSkillShellCommand: { timeout: 10, run },
    UserPromptSubmit: {
      timeout: 5,
      async run(event, context) {
        // A scheduled prompt passes, since nobody is there to send it again.
        if (!event.fromPerson || !context.options.prompts || event.prompt.includes(SEND_ANYWAY)) return;
        const leak = await findPromptLeak(event, context);
        if (!leak) return;
        const cause = Array.isArray(leak)
          ? `holds ${describe(leak)}`
          : `attaches ${leak.name}, a file of secrets`;
        return deny(
          `Your prompt was not sent, because it ${cause}. ` +
            `Press Up to get it back. Then take the secret out, or add ${SEND_ANYWAY} to send it anyway.`,
        );
      },
    },
  },
});
