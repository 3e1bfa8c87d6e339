/** What is shown or posted. `title` and `body` are single lines, without control characters. */
export interface Notice {
  kind: "done" | "permission" | "input" | "failure";
  title: string;
  body: string;
}

/** For Slack, for Linux notification daemons and for the XML of a Windows toast. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Text fit for a notice: one line of at most `most` characters, without secrets. */
export async function safeLine(text: string, most: number): Promise<string> {
  return (await import("../secrets/redact.ts")).excerpt(text, most);
}
