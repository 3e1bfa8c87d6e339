import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { readState, sessionState, writeState } from "./state.ts";

export interface SessionValue<Value> {
  get: (sessionId: string) => Value | undefined;
  set: (sessionId: string, value: Value) => void;
}

/** A JSON value for each session, kept between events. If the state folder is full or read-only, it is forgotten. */
export function sessionValue<Value>(name: string): SessionValue<Value> {
  const file = (sessionId: string): string => join(sessionState(sessionId), `${name}.json`);
  return {
    get: (sessionId) => ignoringErrors(() => readState<Value>(file(sessionId))),
    set: (sessionId, value) => ignoringErrors(() => writeState(file(sessionId), value)),
  };
}
