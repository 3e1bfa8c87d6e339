import { linesOf } from "../system/lines.ts";

const TAIL_BYTES = 65_536;
const MESSAGE = /"type":"(?:assistant|user)"/;

/** The API error with which the client's transcript ends, if it does. */
export function finalApiError(transcriptPath: string): string | undefined {
  try {
    const lastMessage = [...linesOf(transcriptPath, TAIL_BYTES)].findLast((line = "") => MESSAGE.test(line));
    const { isApiErrorMessage, message } = JSON.parse(lastMessage ?? "{}");
    return isApiErrorMessage ? String(message.content[0].text) : undefined;
  } catch {
    // The transcript is the client's own: it may be switched off, cut short or in a new format.
    return undefined;
  }
}
