import { CircleAlert, CircleCheck, CircleDot, CirclePause, CircleStop, CircleX, Clock } from "lucide-react";
import type { State } from "../api/types";
import { capitalised } from "../format";

export type Tone = "good" | "busy" | "warn" | "bad" | "plain";

const LOOKS = {
  running: ["busy", CircleDot],
  waiting: ["warn", Clock],
  stuck: ["bad", CircleAlert],
  suspended: ["plain", CirclePause],
  succeeded: ["good", CircleCheck],
  failed: ["bad", CircleX],
  stopped: ["plain", CircleStop],
  ended: ["plain", CircleStop],
} as const;

export const toneOf = (state: State): Tone => LOOKS[state][0];

export function StateBadge({ state }: { state: State }) {
  const [tone, Icon] = LOOKS[state];
  return (
    <span className={`badge ${tone}`}>
      <Icon aria-hidden />
      {capitalised(state)}
    </span>
  );
}

const GOOD = /^(Ready|Succeeded|RUNNING|HEALTHY)$/;
const PASSING =
  /^(Pending|Starting|Terminating|DEPLOYING|DELETING|UPDATING|UPSCALING|DOWNSCALING|NOT_STARTED)$/;

/** For the states of Pods and of Serve, in their own words. */
export function WordBadge({ word }: { word: string }) {
  const tone = GOOD.test(word) ? "good" : PASSING.test(word) ? "warn" : "bad";
  return <span className={`badge ${tone}`}>{word}</span>;
}
