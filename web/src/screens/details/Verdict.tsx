import { asSentence, spelledOut } from "../../format";
import type { Subject } from "./subject";

const TONES = { well: "good", waiting: "warn", stuck: "bad", failed: "bad", ended: "plain" } as const;

/** What `helio why` says first: the cause, and the next step. */
export function Verdict({ subject: { report }, isBrief }: { subject: Subject; isBrief: boolean }) {
  if (isBrief && TONES[report.outlook] !== "bad") return null;
  return (
    <section className={`verdict ${TONES[report.outlook]}`} aria-label="Diagnosis">
      <h2>{spelledOut(report.reason)}</h2>
      <p className={isBrief ? "clipped" : ""}>{asSentence(report.cause)}</p>
      {!isBrief && report.nextStep && report.nextStep !== "Wait." && (
        <p>
          <strong>Next:</strong> {report.nextStep}
        </p>
      )}
    </section>
  );
}
