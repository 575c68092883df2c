import { useSyncExternalStore } from "react";
import { formatDuration, formatRelative, formatTime } from "../format";

function everySecond(tick: () => void) {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/** Renders again only when the text changes. */
const useClockText = (text: (now: number) => string) =>
  useSyncExternalStore(everySecond, () => text(Math.floor(Date.now() / 1000) * 1000));

export function Ago({ time }: { time: string }) {
  const text = useClockText((now) => formatRelative(Date.parse(time) - now));
  return (
    <time dateTime={time} title={formatTime(time)}>
      {text}
    </time>
  );
}

/** Counts on while there is no `to`. */
export function Elapsed({ from, to }: { from: string; to?: string }) {
  return useClockText((now) => formatDuration((to ? Date.parse(to) : now) - Date.parse(from)));
}
