import * as z from "zod/mini";
import type { OptionsOf } from "../api/options.ts";
import { SCENE_NAME } from "./vault.ts";

export const options = {
  vault: z
    ._default(z.string().check(z.minLength(1)), ".llmwiki")
    .check(
      z.describe("The vault's folder, from the project or from `~`. Several projects may name the same one."),
    ),
  scene: z
    ._default(z.string().check(z.regex(SCENE_NAME)), "team")
    .check(z.describe("The scene of the handoff, and of sources that are given no other.")),
  digestCharacters: z
    ._default(z.int().check(z.gte(1000), z.lte(9000)), 5000)
    .check(z.describe("The most that is added to the context when a conversation starts.")),
  captureMegabytes: z
    ._default(z.int().check(z.gte(1)), 10)
    .check(z.describe("The largest source that capture takes.")),
  captureSeconds: z
    ._default(z.int().check(z.gte(1), z.lte(3600)), 30)
    .check(z.describe("How long capture may take to read a source, and again to convert it.")),
};

export type WikiOptions = OptionsOf<typeof options>;
