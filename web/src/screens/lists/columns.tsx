import { Link } from "wouter";
import type { Kind, Row } from "../../api/types";
import { StateBadge } from "../../components/Badge";
import type { Column } from "../../components/Table";
import { Ago, Elapsed } from "../../components/Time";
import { formatNumber } from "../../format";
import { pageOf, sectionOf } from "../../routes";

export const keyOfRow = (row: Row) => row.uid ?? `${row.namespace}/${row.run}`;

/** Under a name: what is wrong, or else what it runs. */
function aside(row: Row): string {
  if (["stuck", "waiting", "failed"].includes(row.state)) return row.cause ?? row.reason ?? "";
  return row.entrypoint ?? (row.parent ? `For ${sectionOf(row.parent.kind).noun} ${row.parent.name}` : "");
}

export function NameCell({ row, showsKind }: { row: Row; showsKind?: boolean }) {
  return (
    <div className="name">
      <div>
        <Link href={pageOf(row)}>{row.name}</Link>
        {(row.attempt ?? 1) > 1 && <span className="tag">attempt {row.attempt}</span>}
        {showsKind && <span className="tag">{sectionOf(row.kind).noun}</span>}
      </div>
      <small title={aside(row)}>{aside(row)}</small>
    </div>
  );
}

const share = (part?: { ready: number; total: number }) => part && `${part.ready} of ${part.total}`;

export const COLUMNS = {
  name: { title: "Name", sort: "name", className: "main", cell: (row) => <NameCell row={row} /> },
  state: { title: "State", cell: (row) => <StateBadge state={row.state} /> },
  namespace: { title: "Namespace", className: "wide", cell: (row) => row.namespace },
  owner: {
    title: "Owner",
    className: "wide",
    cell: (row) => (
      <span className="clipped" title={row.owner}>
        {row.owner}
      </span>
    ),
  },
  created: {
    title: "Created",
    sort: "created",
    className: "wide",
    cell: (row) => <Ago time={row.createdAt} />,
  },
  duration: {
    title: "Duration",
    sort: "duration",
    className: "wide number",
    cell: (row) => <Elapsed from={row.createdAt} to={row.endedAt} />,
  },
  pods: { title: "Pods ready", className: "wide number", cell: (row) => share(row.pods) },
  gpus: { title: "GPUs", className: "wide number", cell: (row) => (row.gpus ? formatNumber(row.gpus) : "") },
  schedule: { title: "Schedule", className: "wide", cell: (row) => <code>{row.schedule}</code> },
  nextTick: {
    title: "Next job",
    className: "wide",
    cell: (row) => row.nextTick && <Ago time={row.nextTick} />,
  },
  spares: { title: "Spares ready", className: "wide number", cell: (row) => share(row.spares) },
} satisfies Record<string, Column<Row>>;

export function columnsFor(kind: Kind, showsNamespace: boolean): Column<Row>[] {
  const { name, state, namespace, owner, created, duration, pods, gpus, schedule, nextTick, spares } =
    COLUMNS;
  const own = {
    RayJob: [gpus, created, duration],
    Job: [created, duration],
    RayCluster: [pods, gpus, created],
    RayService: [pods, gpus, created],
    RayCronJob: [schedule, nextTick, created],
    RayClusterPool: [spares, created],
  }[kind];
  return [name, state, ...(showsNamespace ? [namespace] : []), owner, ...own];
}
