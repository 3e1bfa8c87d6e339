/** The texts in a tool's result, whatever its shape. */

/** These fields name things, or hold a picture. */
const NOT_TEXT = /^(?:type|mode|filePath|mimeType|media_type|base64|blob|image_data)$/;

function isPicture(text: string): boolean {
  return text.length > 4096 && !/[^\w+/=]/.test(text.replace(/^data:[^,]*,/, ""));
}

/** A result of the same shape, which the client insists on, with each text changed. */
export function mapTexts(result: unknown, change: (text: string) => string): unknown {
  if (typeof result === "string") return isPicture(result) ? result : change(result);
  if (Array.isArray(result)) return result.map((each) => mapTexts(each, change));
  if (typeof result !== "object" || !result) return result;
  return Object.fromEntries(
    Object.entries(result).map(([key, value]) => [key, NOT_TEXT.test(key) ? value : mapTexts(value, change)]),
  );
}

export function textsOf(result: unknown): string[] {
  const texts: string[] = [];
  mapTexts(result, (text) => (texts.push(text), text));
  return texts;
}
