import * as z from "zod/mini";
import { strictGroup } from "../client/entries.ts";

const about = z.describe;

export const presetSchema = z.strictObject({
  $schema: z.optional(z.string()),
  description: z.optional(z.string()).check(about("What the preset is for, in one line.")),
  extends: z
    ._default(z.array(z.string()), [])
    .check(about("Built-in presets, or paths of other preset files from this one.")),
  hooks: z
    ._default(z.record(z.string(), z.record(z.string(), z.unknown())), {})
    .check(about("Stock hooks by name, and your own by their path from this file, each with its options.")),
  entries: z
    ._default(z.record(z.string(), z.array(strictGroup)), {})
    .check(about('Raw entries for the client, in the shape of the "hooks" key of settings.json.')),
  skills: z
    ._default(z.array(z.string().check(z.regex(/^[\w-]+$/, "must be a folder's name"))), [])
    .check(about("Skills to install, from skills/<name>/ beside this file.")),
});

export type Preset = z.output<typeof presetSchema>;
