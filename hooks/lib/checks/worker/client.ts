/** A hook's way to its service. The worker is only a cache: without one, the hook hosts the service itself. */
import type { Context } from "../../api/hook.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { askWorker, workerIsOff } from "./connection.ts";
import type { CallResult, Call } from "./messages.ts";
import { hostService } from "./service-host.ts";
import type { Service } from "./service.ts";
import { sendLater } from "./start.ts";

type Input<Methods extends Service, Name extends keyof Methods> = Parameters<Methods[Name]>[0];
type Output<Methods extends Service, Name extends keyof Methods> = Awaited<ReturnType<Methods[Name]>>;

export interface ServiceClient<Methods extends Service> {
  /** Waits for the answer. What the method throws is thrown here. */
  call<Name extends keyof Methods & string>(
    method: Name,
    input: Input<Methods, Name>,
  ): Promise<Output<Methods, Name>>;
  /** Undefined once the budget is spent. The call carries on, and its answer is kept for `collect`. */
  callWithin<Name extends keyof Methods & string>(
    method: Name,
    input: Input<Methods, Name>,
    patience: { budgetMs?: number; keepAs?: string },
  ): Promise<{ value: Output<Methods, Name> } | undefined>;
  /** The late answers that have come in under this name, oldest first. Each is handed out once. */
  collect<Name extends keyof Methods & string>(keptAs: string): Promise<Output<Methods, Name>[]>;
  /** Sets a call going if a worker is running, and drops its answer. */
  hint<Name extends keyof Methods & string>(method: Name, input: Input<Methods, Name>): Promise<void>;
  /** Sets a call going, or does nothing where there can be no worker. */
  warm<Name extends keyof Methods & string>(method: Name, input: Input<Methods, Name>): Promise<void>;
}

function unwrap<Value>({ value, error }: CallResult): Value {
  if (error !== undefined) throw new Error(error);
  return value as Value;
}

async function runAlone(project: string, call: Call): Promise<CallResult> {
  const host = hostService(project);
  process.on("exit", host.stop);
  const answer = await host.run(call);
  process.off("exit", host.stop);
  host.stop();
  return answer;
}

/** A call that runs for `limitMs` is taken to hang. It is tried once more if its process was not new. */
export function serviceOf<Methods extends Service>(
  { project, script, installedByPerson }: Omit<Context<never>, "options">,
  limitMs: number,
): ServiceClient<Methods> {
  const describe = (method: string, input: unknown): Call => ({
    node: process.execPath,
    script,
    method,
    input,
    limitMs,
    searchPath: process.env.PATH,
    client: Number(process.env.CLAUDE_PID) || undefined,
  });
  async function callWithin(
    method: string,
    input: unknown,
    patience: object,
  ): Promise<{ value: never } | undefined> {
    const call = describe(method, input);
    const reply = await askWorker(project, { call, ...patience }, script);
    return reply?.late ? undefined : { value: unwrap<never>(reply ?? (await runAlone(project, call))) };
  }
  return {
    call: async (method, input) => (await callWithin(method, input, {}))!.value,
    callWithin,
    async collect(keptAs) {
      const reply = await askWorker(project, { collect: keptAs });
      return unwrap<CallResult[]>(reply ?? { value: [] }).map(unwrap<never>);
    },
    // These two run the project's code before the agent has been allowed to change anything.
    async hint(method, input) {
      if (!installedByPerson) await askWorker(project, { call: describe(method, input), budgetMs: 0 });
    },
    async warm(method, input) {
      if (installedByPerson) return;
      const request = { call: describe(method, input), budgetMs: 0 };
      if (workerIsOff() || (await askWorker(project, request))) return;
      // The state folder may be read-only.
      ignoringErrors(() => sendLater(project, script, request));
    },
  };
}
