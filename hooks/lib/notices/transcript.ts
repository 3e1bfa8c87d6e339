import { open } from "node:fs/promises";
import { text } from "node:stream/consumers";

const TAIL_BYTES = 65_536;

/** The API error with which the client's transcript ends, if it does. */
export async function finalApiError(transcriptPath: string): Promise<string | undefined> {
  try {
    const file = await open(transcriptPath);
    const tail = await text(
      file.createReadStream({ start: Math.max(0, (await file.stat()).size - TAIL_BYTES) }),
    );
    const lastMessage = tail.split("\n").findLast((line) => /"type":"(?:assistant|user)"/.test(line));
    const { isApiErrorMessage, message } = JSON.parse(lastMessage ?? "{}");
    return isApiErrorMessage ? String(message.content[0].text) : undefined;
  } catch {
    // The transcript is the client's own: it may be switched off, cut short or in a new format.
    return undefined;
  }
}
