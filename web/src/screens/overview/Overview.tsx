import { Link } from "wouter";
import { useApi, withQuery } from "../../api/client";
import { useHistoryPeriod, useSession } from "../../api/session";
import type { Overview as Answer, Row } from "../../api/types";
import { toneOf } from "../../components/Badge";
import { Code } from "../../components/Code";
import { NamespaceFilter } from "../../components/Fields";
import { Card, PageHeader } from "../../components/Layout";
import { Empty, Loaded, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { formatNumber } from "../../format";
import { useAddress } from "../../routes";
import { COLUMNS, keyOfRow, NameCell } from "../lists/columns";
import { SubmitLink } from "../lists/ListPage";
import { Gpus } from "./Gpus";

const TITLES = {
  running: "Running",
  waiting: "Waiting",
  stuck: "Stuck",
  failed: "Failed in 24 hours",
} as const;
type Name = keyof typeof TITLES;

function Workloads({ title, items, count }: { title: string; items: Row[]; count: number }) {
  const { isLocal } = useSession();
  const columns: Column<Row>[] = [
    { title: "Name", className: "main", cell: (row) => <NameCell row={row} showsKind /> },
    COLUMNS.state,
    ...(isLocal ? [] : [COLUMNS.namespace]),
    COLUMNS.owner,
    COLUMNS.created,
  ];
  const rest = count > items.length && <span className="muted">The newest {items.length}</span>;
  return (
    <Card title={title} tools={rest}>
      <Table label={title} columns={columns} items={items} keyOf={keyOfRow} />
    </Card>
  );
}

function Sections({ sections, notes }: Answer) {
  const [parameter] = useAddress();
  const { isLocal } = useSession();
  const namespace = parameter("namespace");
  const shown = parameter("show");
  const names = Object.keys(TITLES) as Name[];
  const list = (name: Name) =>
    sections[name].count > 0 && <Workloads key={name} title={TITLES[name]} {...sections[name]} />;
  return (
    <>
      <Notes notes={notes} />
      <nav className="tiles" aria-label="Counts">
        {names.map((name) => (
          <Link
            key={name}
            className={`card ${sections[name].count > 0 ? toneOf(name) : "plain"}`}
            href={withQuery("/", { namespace, show: shown === name ? undefined : name })}
            aria-current={shown === name ? "true" : undefined}
          >
            <strong>{formatNumber(sections[name].count) + (sections[name].isCut ? "+" : "")}</strong>
            <span>{TITLES[name]}</span>
          </Link>
        ))}
      </nav>
      {names.every((name) => sections[name].count === 0) && (
        <div className="card">
          <Empty title="Nothing is running">
            <p>To run the Python in a folder:</p>
            <Code label="Command" text={`helio run ${isLocal ? "" : "--on kubernetes "}-- python main.py`} />
          </Empty>
        </div>
      )}
      {shown ? (
        names.filter((name) => name === shown).map(list)
      ) : (
        <>
          {list("stuck")}
          {!isLocal && <Gpus />}
          {(["failed", "waiting", "running"] as const).map(list)}
        </>
      )}
    </>
  );
}

export function Overview() {
  const [parameter] = useAddress();
  const asked = { namespace: parameter("namespace"), show: parameter("show") };
  const overview = useApi<Answer>("/overview", asked, { every: useHistoryPeriod(), keepsPrevious: true });
  return (
    <>
      <PageHeader title="Overview">
        <NamespaceFilter />
        <SubmitLink namespace={asked.namespace} />
      </PageHeader>
      <Loaded query={overview}>{(answer) => <Sections {...answer} />}</Loaded>
    </>
  );
}
