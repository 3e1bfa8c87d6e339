import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";

/** A page's text with the generated section `name` set to `content`. A new section goes at the end. */
export async function withSection(page: string, name: string, content: string): Promise<string> {
  const [open, close] = [`<!-- generated: ${name} -->`, `<!-- end: ${name} -->`];
  const text = readFileSync(page, "utf8");
  const [before, rest = close] = text.split(open);
  const updated = `${before}\n${open}\n\n${content}\n\n${rest.slice(rest.indexOf(close))}`;
  return format(updated, { ...(await resolveConfig(page)), filepath: page });
}

export async function replaceSection(page: string, name: string, content: string): Promise<void> {
  writeFileSync(page, await withSection(page, name, content));
}
