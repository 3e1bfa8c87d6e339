/** The part of a zod schema that hookpack needs. Every flavour of zod has it, so the runtime carries none itself. */
export interface OptionSchema<Value = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => unknown;
    readonly types?: { readonly output: Value } | undefined;
  };
}

export type OptionSchemas = Record<string, OptionSchema>;

export type OptionsOf<Schemas extends OptionSchemas> = {
  [Key in keyof Schemas]: NonNullable<Schemas[Key]["~standard"]["types"]>["output"];
};

/**
 * How far a project's committed files are heeded for one option.
 * - `harmless`: always.
 * - `tightens`: always for a list, which is joined with the other files' lists, and for `true`.
 * - `joins`: only for a hook that is installed in the project. The list is then joined in the same way.
 * - `personal`: never.
 */
export type OptionTrust = "harmless" | "tightens" | "joins" | "personal";
