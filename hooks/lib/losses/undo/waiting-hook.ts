import type { AfterCall } from "../../api/events.ts";
import type { AnyHook, Hook } from "../../api/hook.ts";

async function confirm(event: AfterCall): Promise<void> {
  (await import("./waiting.ts")).confirmCopies(event);
}

/** Name this in `uses` to keep the undo copies of commands that ran, and to drop those of refused ones. */
export const undoCopies: AnyHook = {
  name: "undo-copies",
  on: {
    PostToolUse: { tools: ["shell"], timeout: 5, background: "follow-up", run: confirm },
    PostToolUseFailure: { tools: ["shell"], timeout: 5, background: "follow-up", run: confirm },
    UserPromptSubmit: {
      timeout: 5,
      run: async (event) => (await import("./waiting.ts")).dropRefusedCopies(event),
    },
  },
  // An `ask` can become a denial after every handler has run, so only an observer knows the final answer.
  async observe(event, _, results) {
    if (event.name === "PreToolUse" && results.some(({ outcome }) => outcome?.decision === "deny"))
      (await import("./waiting.ts")).dropRefusedCopies(event, event.call.id);
  },
} satisfies Hook;
