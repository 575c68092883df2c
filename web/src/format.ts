/** "45s", "5m 30s", "2d 4h". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const parts = [
    [Math.floor(seconds / 86400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ] as const;
  const first = parts.findIndex(([amount]) => amount > 0);
  if (first < 0) return "0s";
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join(" ");
}

/** "5m ago", "in 2h 5m". */
export function formatRelative(milliseconds: number): string {
  if (Math.abs(milliseconds) < 5000) return "just now";
  const text = formatDuration(Math.abs(milliseconds));
  return milliseconds > 0 ? `in ${text}` : `${text.split(" ")[0]} ago`;
}

export function formatBytes(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log2(bytes) / 10)));
  return `${formatNumber(bytes / 1024 ** power)} ${units[power]}`;
}

export const formatNumber = (value: number) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 2 : 1 });

export const formatTime = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const counted = (count: number, noun: string) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "OutOfMemory" becomes "Out of memory". */
export const spelledOut = (word: string) =>
  word.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);

/** The server's messages are written to follow "Error: ". */
export function asSentence(text: string): string {
  const trimmed = text.trim();
  // A path, a field or a name is spelled as it is.
  return (/^[a-z]+[,:]? /.test(trimmed) ? capitalised(trimmed) : trimmed).replace(/(?<![.!?…])$/, ".");
}
