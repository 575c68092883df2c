import type { ClusterView, Group, ObjectDetails, Pod } from "../../api/types";
import { WordBadge } from "../../components/Badge";
import { Card, Meter } from "../../components/Layout";
import { Empty, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { Ago } from "../../components/Time";
import { formatBytes, formatNumber } from "../../format";

const titled = (title: string, cluster: ClusterView, all: ClusterView[]) =>
  all.length > 1 ? `${title} of ${cluster.name}` : title;

const named = (name: string, aside: string) => (
  <div className="name">
    <span title={name}>{name}</span>
    <small title={aside}>{aside}</small>
  </div>
);

const GROUP_COLUMNS: Column<Group>[] = [
  {
    title: "Group",
    className: "main",
    cell: (group) => named(group.isHead ? "head" : group.name, group.image),
  },
  {
    title: "Pods ready",
    cell: ({ ready, wanted }) => (
      <div className="progress">
        <Meter value={ready} max={wanted} label={`${ready} of ${wanted} ready`} />
        {ready} of {wanted}
      </div>
    ),
  },
  {
    title: "Replicas allowed",
    className: "wide number",
    cell: ({ isHead, min, max }) => (isHead ? "" : max === null ? `${min} or more` : `${min} to ${max}`),
  },
];

export function Groups({ clusters }: { clusters: ClusterView[] }) {
  return clusters.map((cluster) => (
    <Card
      key={cluster.name}
      title={titled("Groups", cluster, clusters)}
      tools={cluster.isAutoscaled && <span className="tag">autoscaled</span>}
    >
      <Notes notes={cluster.rollout ? [`Roll-out: ${cluster.rollout}`] : []} />
      <Table
        label={titled("Groups", cluster, clusters)}
        columns={GROUP_COLUMNS}
        items={cluster.groups}
        keyOf={(_, index) => index}
      />
    </Card>
  ));
}

const POD_COLUMNS: Column<Pod>[] = [
  { title: "Pod", className: "main", cell: (pod) => named(pod.name, pod.group) },
  { title: "State", cell: (pod) => <WordBadge word={pod.state} /> },
  { title: "Node", className: "wide", cell: (pod) => <span className="clipped">{pod.node}</span> },
  { title: "CPUs", className: "wide number", cell: (pod) => formatNumber(pod.cpus) },
  { title: "Memory", className: "wide number", cell: (pod) => formatBytes(pod.memory) },
  { title: "GPUs", className: "wide number", cell: (pod) => formatNumber(pod.gpus) },
  { title: "Restarts", className: "wide number", cell: (pod) => pod.restarts },
  { title: "Created", className: "wide", cell: (pod) => <Ago time={pod.createdAt} /> },
];

export function Pods({ clusters }: { clusters: ClusterView[] }) {
  return clusters.map((cluster) => (
    <Card key={cluster.name} title={titled("Pods", cluster, clusters)}>
      {cluster.pods.length === 0 ? (
        <Empty title="The cluster has no Pods" />
      ) : (
        <Table
          label={titled("Pods", cluster, clusters)}
          columns={POD_COLUMNS}
          items={cluster.pods}
          keyOf={(pod) => pod.name}
        />
      )}
    </Card>
  ));
}

const EVENT_COLUMNS: Column<ObjectDetails["events"][number]>[] = [
  {
    title: "Event",
    className: "main",
    cell: ({ reason, isWarning, subject, message }) => (
      <div className="event">
        <span className={`badge ${isWarning ? "warn" : "plain"}`}>{reason}</span> <small>{subject}</small>
        <p>{message}</p>
      </div>
    ),
  },
  { title: "Last seen", cell: (event) => <Ago time={event.at} /> },
];

export function Events({ events }: Pick<ObjectDetails, "events">) {
  return (
    <div className="card">
      {events.length === 0 ? (
        <Empty title="There are no recent events">Kubernetes keeps them for about an hour.</Empty>
      ) : (
        <Table label="Events" columns={EVENT_COLUMNS} items={events} keyOf={(_, index) => index} />
      )}
    </div>
  );
}
