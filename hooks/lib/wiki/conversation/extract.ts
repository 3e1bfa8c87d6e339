/** A transcript of any size as compact Markdown without secrets, in bounded memory. */
import { stripVTControlCharacters } from "node:util";
import { redactStrictly } from "../../secrets/redact.ts";
import { linesOf, MAX_LINE_MB } from "../../system/lines.ts";
import { plural } from "../../system/text.ts";
import { parseRecord } from "../records.ts";
import { shortLine } from "../text.ts";
import { originOf, type Message, messagesOf, type TranscriptRecord } from "./dialects.ts";

export interface Extract {
  title: string;
  origin?: string;
  markdown: string;
}

interface Budget {
  /** Past this many characters the start and the end are kept, and the middle is left out. */
  characters: number;
  /** How much of the file's end is read. */
  tailBytes?: number;
}

const MAX_MESSAGE = 12_000;
const MAX_TOOL_LINE = 160;
// A secret that is cut in two is no longer recognised, so the cut before redaction keeps this much more.
const MARGIN = 8000;

/** A long message's conclusion is at its end. No word is cut in two. */
function withoutMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const start = text.slice(0, most / 2);
  const end = text.slice(-most / 2).replace(/^\S{0,200}[\uDC00-\uDFFF]?/, "");
  const lastWord = /[\uD800-\uDBFF]?\S{0,200}$/.exec(start.slice(-201))![0];
  // A copy, because a slice would keep the whole record in memory.
  return structuredClone(`${start.slice(0, start.length - lastWord.length)}[…]${end}`);
}

function trimmed({ by, text }: Message): Message {
  const kept = withoutMiddle(text, (by === "Tool" ? 0 : MAX_MESSAGE) + MARGIN);
  // Pasted terminal output would make the extract a binary file to git.
  return { by, text: stripVTControlCharacters(kept).replaceAll("\0", "") };
}

/** Of messages that come to more than `characters`, the first quarter and the last three quarters of what fits. */
function headAndTail(
  messages: Iterable<Message>,
  characters: number,
): [Message[], dropped: number, Message[]] {
  const head: Message[] = [];
  const tail = new Set<Message>();
  let [headRoom, tailRoom, dropped] = [characters / 4, (characters * 3) / 4, 0];
  const oldestFirst = tail.values();
  const cost = ({ text }: Message): number => text.length + 20;
  for (const message of messages) {
    if (headRoom > 0) {
      headRoom -= cost(message);
      head.push(message);
      continue;
    }
    tail.add(message);
    for (tailRoom -= cost(message); tailRoom < 0 && tail.size > 1; dropped++) {
      const oldest = oldestFirst.next().value!;
      tail.delete(oldest);
      tailRoom += cost(oldest);
    }
  }
  return [head, dropped, [...tail]];
}

function rendered(messages: Message[]): string {
  const parts = messages.map((message, index) => {
    const before = messages[index - 1]?.by;
    const text = redactStrictly(message.text);
    const isUser = message.by === "User";
    const heading =
      !before || isUser !== (before === "User") ? `\n## ${isUser ? "User" : "Assistant"}\n` : "";
    if (message.by !== "Tool") return `${heading}\n${withoutMiddle(text, MAX_MESSAGE)}\n`;
    return `${heading}${before === "Tool" ? "" : "\n"}- \`${shortLine(text, MAX_TOOL_LINE).replaceAll("`", "'")}\`\n`;
  });
  return parts.join("");
}

/** Undefined when the file holds no conversation. */
export function extractConversation(path: string, { characters, tailBytes }: Budget): Extract | undefined {
  let origin: string | undefined;
  let unread = 0;
  function* messages(): Generator<Message> {
    for (const line of linesOf(path, tailBytes)) {
      const record = line && parseRecord<TranscriptRecord>(line.trimStart());
      // Reading only the end of a file starts within a record.
      if (!record && line?.trim() !== "" && !tailBytes) unread++;
      if (!record) continue;
      origin ??= originOf(record);
      yield* messagesOf(record).map(trimmed);
    }
  }
  const [head, dropped, tail] = headAndTail(messages(), characters);
  const opening = head.find(({ by }) => by === "User") ?? head[0];
  if (!opening) return undefined;
  const parts = dropped
    ? [rendered(head), `\n_${plural(dropped, "message")} left out here._\n`, rendered(tail)]
    : [rendered([...head, ...tail])];
  if (unread) parts.push(`\n_${plural(unread, "record")} not read: damaged, or over ${MAX_LINE_MB} MB._\n`);
  return { title: shortLine(redactStrictly(opening.text), 80), origin, markdown: parts.join("").trimStart() };
}
