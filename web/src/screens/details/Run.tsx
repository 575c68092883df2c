import { Link } from "wouter";
import { withQuery } from "../../api/client";
import type { Row, RunDetails } from "../../api/types";
import { Card } from "../../components/Layout";
import { type Column, Table } from "../../components/Table";
import { formatDuration, formatTime, spelledOut } from "../../format";
import { pageOf } from "../../routes";
import { COLUMNS, keyOfRow } from "../lists/columns";
import { withoutEscapes } from "../logs/ansi";

export function Timeline({ run }: { run: RunDetails }) {
  const start = Date.parse(run.row.createdAt);
  return (
    <Card title="Timeline">
      <ol className="timeline" tabIndex={0} aria-label="Moments">
        {run.timeline.map(({ at, event, subject, detail }, index) => (
          <li key={index}>
            <time dateTime={at} title={formatTime(at)}>
              +{formatDuration(Date.parse(at) - start)}
            </time>
            <div>
              <strong>{spelledOut(event)}</strong> <span>{[subject, detail].filter(Boolean).join(": ")}</span>
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Attempts({ run }: { run: RunDetails }) {
  if (run.attempts.length < 2) return null;
  const idOf = (row: Row) => `${row.namespace}/${row.run}`;
  const columns: Column<Row>[] = [
    {
      title: "Attempt",
      className: "main",
      cell: (row) => (
        <div className="name">
          <Link href={pageOf(row)}>Attempt {row.attempt}</Link>
          <small>{row.cause}</small>
        </div>
      ),
    },
    COLUMNS.state,
    COLUMNS.created,
    COLUMNS.duration,
    {
      title: "Difference",
      className: "wide",
      cell: (row) =>
        row.run === run.row.run ? (
          <span className="muted">Shown here</span>
        ) : (
          <Link href={withQuery("/compare", { a: idOf(row), b: idOf(run.row) })}>Compare</Link>
        ),
    },
  ];
  return (
    <Card title="Attempts">
      <Table label="Attempts" columns={columns} items={run.attempts} keyOf={keyOfRow} />
    </Card>
  );
}

export function FailedTasks({ run: { failedTasks } }: { run: RunDetails }) {
  if (!failedTasks?.items.length) return null;
  const { items, total } = failedTasks;
  const rest = total > items.length && <span className="muted">{`${items.length} of ${total}`}</span>;
  return (
    <Card title="Failed tasks" tools={rest}>
      {items.map((task, index) => (
        <details key={index} className="task" open={index === 0}>
          <summary>
            <strong>{task.name ?? task.task_id}</strong> <span className="muted">{task.error_type}</span>
          </summary>
          <pre>{withoutEscapes(task.error_message ?? "Ray gave no message.")}</pre>
        </details>
      ))}
    </Card>
  );
}
