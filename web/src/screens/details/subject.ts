import { hasStatus, useApi } from "../../api/client";
import { useHistoryPeriod } from "../../api/session";
import type { Kind, ObjectDetails, Report, Row, RunDetails } from "../../api/types";

/** What a page shows: a live object, a run of the history, or an object with its newest run. */
export interface Subject {
  row: Row;
  report: Report;
  object?: ObjectDetails;
  run?: RunDetails;
  /** Why there is no run, once that is known. */
  noRun?: string;
  /** The address of the page. */
  page: string;
}

export const objectPath = (namespace: string, kind: Kind, name: string) =>
  `/objects/${namespace}/${kind}/${encodeURIComponent(name)}`;

export const runPath = (namespace: string, idOrName: string) =>
  `/runs/${namespace}/${encodeURIComponent(idOrName)}`;

export const isJob = ({ kind }: Row) => kind === "RayJob" || kind === "Job";

export const isMaker = (kind: Kind) => kind === "RayCronJob" || kind === "RayClusterPool";

/** Follows an object and its run. Once the object has gone, the run is all there is. */
export function useObject(namespace: string, kind: Kind, name: string) {
  const path = objectPath(namespace, kind, name);
  const live = useApi<ObjectDetails>(path, {}, { every: 10_000 });
  const isGone = hasStatus(live.error, 404) || hasStatus(live.error, 403);
  const object = isGone ? undefined : live.data;
  const recorded = useApi<RunDetails>(
    runPath(namespace, name),
    { kind, uid: live.data?.runUid },
    { enabled: !isMaker(kind) && (isGone || !!object), every: useHistoryPeriod() },
  );
  const run = hasStatus(recorded.error, 404) || hasStatus(recorded.error, 403) ? undefined : recorded.data;
  // Ray may take seconds to answer, so the report without it is shown first.
  const withRay = useApi<Report>(
    `${path}/why`,
    { after: object?.report.reason },
    { enabled: !!object?.hasDashboard, every: 10_000 },
  );
  const isOver = object?.row.endedAt && run?.row.endedAt;
  const report = isOver ? run.report : ((object?.hasDashboard ? withRay.data : undefined) ?? object?.report);
  return { live, recorded, object, run, report: report ?? run?.report };
}
