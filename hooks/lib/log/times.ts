/** How `log` and `stats` show times. */

const twoDigits = (parts: number[]): string[] => parts.map((part) => String(part).padStart(2, "0"));

export function localDay(time: string): string {
  const date = new Date(time);
  return twoDigits([date.getFullYear(), date.getMonth() + 1, date.getDate()]).join("-");
}

export function localClock(time: string): string {
  const date = new Date(time);
  return twoDigits([date.getHours(), date.getMinutes(), date.getSeconds()]).join(":");
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}
