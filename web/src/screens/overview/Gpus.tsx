import { Link } from "wouter";
import { useApi, withQuery } from "../../api/client";
import type { GpuShare, GpusNow, GpusOverTime } from "../../api/types";
import { Chart } from "../../components/Chart";
import { Choice } from "../../components/Fields";
import { Card, Meter } from "../../components/Layout";
import { Empty, Loaded, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { Elapsed } from "../../components/Time";
import { capitalised, formatNumber } from "../../format";
import { useAddress } from "../../routes";
import { COLUMNS, keyOfRow, NameCell } from "../lists/columns";

type By = "namespace" | "owner";

const nameOf = (name: string) => name || "No owner";

function Shares({ by, shares }: { by: By; shares: GpuShare[] }) {
  if (shares.length === 0) return <Empty title="No GPUs are held or asked for" />;
  const columns: Column<GpuShare>[] = [
    {
      title: capitalised(by),
      className: "main",
      cell: ({ name, held, used }) => (
        <div className="name">
          {name ? <Link href={withQuery("/clusters", { [by]: name })}>{name}</Link> : nameOf(name)}
          <Meter value={used ?? 0} max={held} label={`${formatNumber(used ?? 0)} of ${held} in use`} />
        </div>
      ),
    },
    { title: "In use", className: "number", cell: ({ used }) => (used === null ? "–" : formatNumber(used)) },
    { title: "Held", className: "number", cell: ({ held }) => formatNumber(held) },
    { title: "Waiting", className: "number", cell: ({ waiting }) => formatNumber(waiting) },
  ];
  return <Table label={`GPUs by ${by}`} columns={columns} items={shares} keyOf={(share) => share.name} />;
}

function OverTime({ times, series, notes }: GpusOverTime) {
  if (series.length === 0) return <Empty title="No GPUs were held in this time">{notes[0]}</Empty>;
  const lines = series.flatMap(({ name, held, used }, color) => [
    { label: `${nameOf(name)} held`, values: held, color, isLimit: true },
    { label: "in use", values: used, color },
  ]);
  return <Chart label="GPUs held and in use over time" times={times} lines={lines} format={formatNumber} />;
}

function Idle({ clusters }: { clusters: GpusNow["idle"] }) {
  const columns: Column<GpusNow["idle"][number]>[] = [
    { title: "Cluster", className: "main", cell: (row) => <NameCell row={row} /> },
    COLUMNS.namespace,
    COLUMNS.owner,
    {
      title: "Idle GPUs",
      className: "number",
      cell: (row) => `${formatNumber(row.idleGpus)} of ${row.gpus ?? 0}`,
    },
    { title: "For", className: "number", cell: (row) => row.idleSince && <Elapsed from={row.idleSince} /> },
  ];
  return (
    <Card title="Sitting idle">
      <Table label="Sitting idle" columns={columns} items={clusters} keyOf={keyOfRow} />
    </Card>
  );
}

export function Gpus() {
  const [parameter, change] = useAddress();
  const namespace = parameter("namespace");
  const by: By = parameter("by") === "owner" ? "owner" : "namespace";
  const since = parameter("since") || "24h";
  const now = useApi<GpusNow>("/gpus/now", { namespace }, { every: 10_000, keepsPrevious: true });
  const past = useApi<GpusOverTime>(
    "/gpus/past",
    { namespace, by, since },
    { every: 30_000, keepsPrevious: true },
  );
  const groupings: [string, string][] = [
    ["namespace", "By namespace"],
    ["owner", "By owner"],
  ];
  const periods: [string, string][] = [
    ["1h", "Last hour"],
    ["24h", "Last 24 hours"],
    ["7d", "Last 7 days"],
    ["30d", "Last 30 days"],
  ];
  return (
    <>
      <div className="columns">
        <Card
          title="GPUs now"
          tools={
            <Choice label="Group GPUs" value={by} options={groupings} onChange={(by) => change({ by })} />
          }
        >
          <Loaded query={now}>{(data) => <Shares by={by} shares={data[by]} />}</Loaded>
          <Notes notes={now.data?.notes ?? []} />
        </Card>
        <Card
          title="GPUs over time"
          tools={
            <Choice label="Period" value={since} options={periods} onChange={(since) => change({ since })} />
          }
        >
          <Loaded query={past}>{(data) => <OverTime {...data} />}</Loaded>
        </Card>
      </div>
      {now.data && now.data.idle.length > 0 && <Idle clusters={now.data.idle} />}
    </>
  );
}
