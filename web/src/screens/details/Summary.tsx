import { Link } from "wouter";
import { useApi, withQuery } from "../../api/client";
import { useHistoryPeriod } from "../../api/session";
import type { Kind, Page, Report, Row } from "../../api/types";
import { Card, Facts } from "../../components/Layout";
import { Empty, Loaded, Notes } from "../../components/Placeholders";
import { Table } from "../../components/Table";
import { Ago, Elapsed } from "../../components/Time";
import { formatTime } from "../../format";
import { objectPage, sectionOf } from "../../routes";
import { columnsFor, keyOfRow } from "../lists/columns";
import { Groups } from "./Cluster";
import { describePeak } from "./Resources";
import { Attempts, FailedTasks, Timeline } from "./Run";
import { Service } from "./Service";
import { isJob, isMaker, type Subject } from "./subject";

function About({ subject: { row, object, run } }: { subject: Subject }) {
  const { namespace, parent } = row;
  const cluster = row.kind === "RayCluster" ? undefined : object?.clusters[0]?.name;
  const entrypoint = row.entrypoint ?? run?.row.entrypoint;
  return (
    <Card title="About">
      <Facts
        facts={[
          ["Command", entrypoint && <code>{entrypoint}</code>],
          ["Owner", row.owner],
          ["Made by", parent && <Link href={objectPage(namespace, parent)}>{parent.name}</Link>],
          [
            "Cluster",
            cluster && (
              <Link href={objectPage(namespace, { kind: "RayCluster", name: cluster })}>{cluster}</Link>
            ),
          ],
          ["Created", formatTime(row.createdAt)],
          ["Ended", row.endedAt && formatTime(row.endedAt)],
          ["Duration", !isMaker(row.kind) && <Elapsed from={row.createdAt} to={row.endedAt} />],
          ["Exit code", run?.exitCode],
          ["Peak use", run && describePeak(run)],
          ["Schedule", row.schedule && <code>{row.schedule}</code>],
          ["Time zone", object?.timeZone],
          ["Spares ready", row.spares && `${row.spares.ready} of ${row.spares.total}`],
          ["Submission id", run?.submissionId],
          ["Run", run && <code>{run.row.run}</code>],
        ]}
      />
    </Card>
  );
}

function Ticks({ ticks }: { ticks: string[] }) {
  const columns = [
    { title: "Your time", className: "main" as const, cell: formatTime },
    { title: "When", cell: (tick: string) => <Ago time={tick} /> },
  ];
  return (
    <Card title="Next ticks">
      {ticks.length === 0 ? (
        <Empty title="No job is due" />
      ) : (
        <Table label="Next ticks" columns={columns} items={ticks} keyOf={(tick) => tick} />
      )}
    </Card>
  );
}

/** The jobs of a schedule or a cluster, or the spares of a pool. */
function Children({ row, kind, title }: { row: Row; kind: Kind; title: string }) {
  const asked = { namespace: row.namespace, parent: `${row.kind}/${row.name}` };
  const list = useApi<Page>(`/lists/${kind}`, asked, { every: useHistoryPeriod() });
  const all = list.data?.hasMore && <Link href={withQuery(`/${sectionOf(kind).path}`, asked)}>See all</Link>;
  return (
    <Card title={title} tools={all}>
      <Loaded query={list}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="There are none yet" />
          ) : (
            <Table label={title} columns={columnsFor(kind, false)} items={items} keyOf={keyOfRow} />
          )
        }
      </Loaded>
    </Card>
  );
}

/** These parts of the report have views of their own. */
const SHOWN_ELSEWHERE = /^(Status|Pods|Timeline|Failed tasks|Not in the history)/;

function Evidence({ report }: { report: Report }) {
  return Object.entries(report.details ?? {})
    .filter(([title]) => !SHOWN_ELSEWHERE.test(title))
    .map(([title, rows]) => (
      <Card key={title} title={title}>
        <ul className="evidence">
          {rows.map((cells, index) => (
            <li key={index}>
              {cells.map((cell, place) => (
                <span key={place}>{cell}</span>
              ))}
            </li>
          ))}
        </ul>
      </Card>
    ));
}

export function Summary({ subject }: { subject: Subject }) {
  const { row, object, run, report } = subject;
  return (
    <>
      {object?.serving && <Service details={object} />}
      <div className="columns">
        {run && <Timeline run={run} />}
        {object?.ticks && <Ticks ticks={object.ticks} />}
        <About subject={subject} />
      </div>
      {run && <Attempts run={run} />}
      {run && <FailedTasks run={run} />}
      {object && !isJob(row) && <Groups clusters={object.clusters} />}
      {row.kind === "RayCronJob" && <Children row={row} kind="RayJob" title="Jobs" />}
      {row.kind === "RayCluster" && !row.parent && (
        <Children row={row} kind="RayJob" title="Jobs on this cluster" />
      )}
      {row.kind === "RayClusterPool" && <Children row={row} kind="RayCluster" title="Spares" />}
      <Evidence report={report} />
      <Notes notes={run?.gaps ?? []} />
    </>
  );
}
