/** A hook that makes the call that its prompt spells out, and answers with the result. */
import { defineHook } from "../../../../../hooks/lib/api/hook.ts";
import { tellModel } from "../../../../../hooks/lib/api/outcomes.ts";
import { serviceOf } from "../../../../../hooks/lib/checks/worker/client.ts";
import { workerCommands } from "../../../../../hooks/lib/checks/worker/service.ts";

export default defineHook({
  name: "probe",
  summary: "Calls its service.",
  commands: workerCommands(() => import("./probe-service.ts")),
  on: {
    UserPromptSubmit: {
      timeout: 100,
      async run({ prompt }, context) {
        const { limitMs = 60_000, how, args } = JSON.parse(prompt);
        const client = serviceOf(context, limitMs);
        const result = await client[how](...args).catch((error) => ({ thrown: error.message }));
        return tellModel(JSON.stringify(result ?? null));
      },
    },
  },
});
