import * as z from "zod/mini";
import type { OptionsOf } from "../api/options.ts";

const list = (description: string): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(z.string().check(z.regex(/\S/))), []).check(z.describe(description));

export const options = {
  allow: list(
    "Commands that are never asked about, such as `docker volume rm test_*`. The catastrophic is still refused.",
  ),
  deny: list("Commands that are always refused, such as `npm publish`."),
  disposable: list(
    "More paths whose loss does not matter, as .gitignore patterns. `~/` starts at home, `//` at the root.",
  ),
  precious: list("Paths whose loss is always asked about, written the same way. They outrank `disposable`."),
  strict: z._default(z.boolean(), false).check(z.describe("Refuse every recursive forced delete.")),
  undoMegabytes: z
    ._default(z.number().check(z.gte(0)), 50)
    .check(z.describe("The most that is saved for undo before one command. 0 saves nothing.")),
};

export type Options = OptionsOf<typeof options>;
