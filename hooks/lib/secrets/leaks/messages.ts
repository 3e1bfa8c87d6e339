import { deny, type Objection } from "../../api/outcomes.ts";
import type { Credential } from "../credentials.ts";
import { listSome } from "../../system/text.ts";

export function describeCredentials(found: Credential[]): string {
  const places = found.map(({ kind, line }) => `${kind}, line ${line}`);
  return `${found.length === 1 ? "a real-looking credential" : "real-looking credentials"} (${listSome(places, 3)})`;
}

export function refuseToShow(source: string, instead: string): Objection {
  return deny(`This would bring secrets from ${source} into the conversation. ${instead}`);
}
