import type { Objection } from "../../api/outcomes.ts";
import { refuseToShow } from "./messages.ts";
import type { SecretContext } from "../../../secret-guard.ts";
import { secretsOf } from "./secrets.ts";

export async function judgeRead(path: string, context: SecretContext): Promise<Objection | undefined> {
  const file = (await secretsOf(context)).at(path);
  return file && refuseToShow(file.name, file.instead);
}
