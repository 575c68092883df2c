import { Link } from "wouter";
import type { ObjectDetails, Serving } from "../../api/types";
import { WordBadge } from "../../components/Badge";
import { Card, Meter } from "../../components/Layout";
import { Empty, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { objectPage } from "../../routes";

interface Part {
  name: string;
  status: string;
  message: string;
  isDeployment?: boolean;
}

const PART_COLUMNS: Column<Part>[] = [
  {
    title: "Application or deployment",
    className: "main",
    cell: ({ name, message, isDeployment }) => (
      <div className={isDeployment ? "name indented" : "name"}>
        {isDeployment ? name : <strong>{name}</strong>}
        <small title={message}>{message}</small>
      </div>
    ),
  },
  { title: "Status", cell: ({ status }) => <WordBadge word={status} /> },
];

function Applications({ serving, title }: { serving: Serving; title: string }) {
  const parts = serving.applications.flatMap((application): Part[] => [
    application,
    ...application.deployments.map((deployment) => ({ ...deployment, isDeployment: true })),
  ]);
  return (
    <Card title={title}>
      {parts.length === 0 ? (
        <Empty title="Serve has reported no application yet" />
      ) : (
        <Table label={title} columns={PART_COLUMNS} items={parts} keyOf={(_, index) => index} />
      )}
    </Card>
  );
}

export function Service({ details: { serving = [], upgrade, row } }: { details: ObjectDetails }) {
  const columns: Column<Serving>[] = [
    {
      title: "Cluster",
      className: "main",
      cell: ({ cluster, role }) => (
        <>
          <Link href={objectPage(row.namespace, { kind: "RayCluster", name: cluster })}>{cluster}</Link>
          <span className="tag">{role}</span>
        </>
      ),
    },
    {
      title: "Requests",
      cell: ({ traffic }) => (
        <div className="progress">
          <Meter value={traffic} max={100} label={`${traffic}% of requests`} />
          {traffic}%
        </div>
      ),
    },
  ];
  return (
    <>
      {serving.length > 1 && (
        <Card title="Upgrade">
          <Notes notes={upgrade ? [upgrade] : []} />
          <Table label="Upgrade" columns={columns} items={serving} keyOf={(one) => one.role} />
        </Card>
      )}
      {serving.map((one) => (
        <Applications
          key={one.role}
          serving={one}
          title={serving.length > 1 ? `Applications on the ${one.role} cluster` : "Applications"}
        />
      ))}
    </>
  );
}
