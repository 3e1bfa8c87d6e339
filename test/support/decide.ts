import { vi } from "vitest";
import { dispatch } from "../../hooks/lib/runtime/dispatch.ts";
import { mergeOutcomes } from "../../hooks/lib/runtime/merge.ts";
import { decodeEvent } from "../../hooks/lib/clients/decode.ts";
import { standalone, withCommonFields } from "./run.ts";

/** Runs `work` in this process with nothing but the workspace's environment. */
export async function inside(space, work, env = {}) {
  const wanted = { ...space.env, ...env };
  for (const name of Object.keys({ ...process.env, ...wanted })) vi.stubEnv(name, wanted[name]);
  try {
    return await work();
  } finally {
    vi.unstubAllEnvs();
  }
}

/** The merged outcome of hooks' sources, with no process started: quick enough for long tables. */
export function decide(space, hooks, payload, env = {}) {
  const loaded = [hooks].flat().map((hook) => ({ hook, script: [standalone(hook.name)] }));
  const run = () =>
    dispatch(decodeEvent(withCommonFields(space, payload))!, loaded, { launchFolder: space.project });
  return inside(space, run, env).then(mergeOutcomes);
}
