import { structuredPatch } from "diff";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useApi } from "../../api/client";
import type { RunDetails } from "../../api/types";
import { StateBadge } from "../../components/Badge";
import { Card, PageHeader } from "../../components/Layout";
import { Empty, Loaded } from "../../components/Placeholders";
import { formatDuration, formatTime } from "../../format";
import { pageOf, useAddress } from "../../routes";
import { describePeak } from "../details/Resources";
import { runPath } from "../details/subject";

const durationOf = ({ row }: RunDetails) =>
  (row.endedAt ? Date.parse(row.endedAt) : Date.now()) - Date.parse(row.createdAt);

function describeDuration(run: RunDetails, first: RunDetails) {
  const more = durationOf(run) - durationOf(first);
  const difference =
    Math.abs(more) < 1000 ? "" : ` (${formatDuration(Math.abs(more))} ${more > 0 ? "longer" : "shorter"})`;
  return formatDuration(durationOf(run)) + difference;
}

const FACTS: [string, (run: RunDetails, first: RunDetails) => ReactNode][] = [
  ["Outcome", ({ row }) => <StateBadge state={row.state} />],
  ["Cause", ({ report }) => report.cause],
  ["Exit code", (run) => run.exitCode],
  ["Duration", describeDuration],
  ["Created", ({ row }) => formatTime(row.createdAt)],
  ["Command", ({ row }) => <code>{row.entrypoint}</code>],
  ["Owner", ({ row }) => row.owner],
  ["Peak use", describePeak],
];

function ManifestDifference({ before, after }: { before: string; after: string }) {
  const hunks = structuredPatch("a", "b", before, after, "", "", { context: 4, timeout: 2000 })?.hunks;
  if (!hunks) return <Empty title="The manifests differ too much to be compared" />;
  if (hunks.length === 0)
    return <Empty title={before ? "The manifests are the same" : "Neither run has a manifest"} />;
  return hunks.map((hunk) => (
    <pre className="difference" key={hunk.oldStart}>
      {hunk.lines.map((line, index) => {
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return <Line key={index}>{line}</Line>;
      })}
    </pre>
  ));
}

function Comparison({ runs }: { runs: [RunDetails, RunDetails] }) {
  return (
    <>
      <div className="card">
        <table className="comparison" aria-label="The two runs">
          <thead>
            <tr>
              <th scope="col">Run</th>
              {runs.map(({ row }, index) => (
                <th scope="col" key={index}>
                  <Link href={pageOf(row)}>{row.name}</Link> <small>{row.run}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {FACTS.map(([title, show]) => (
              <tr key={title}>
                <th scope="row">{title}</th>
                {runs.map((run, index) => (
                  <td key={index}>{show(run, runs[0])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Card title="From the first manifest to the second">
        <ManifestDifference before={runs[0].manifest} after={runs[1].manifest} />
      </Card>
    </>
  );
}

function useRun(reference: string) {
  const [namespace = "", id = ""] = reference.split("/");
  return useApi<RunDetails>(
    runPath(encodeURIComponent(namespace), id),
    { kind: "RayJob" },
    { enabled: !!id, every: 10_000 },
  );
}

export function Compare() {
  const [parameter] = useAddress();
  const first = useRun(parameter("a"));
  const second = useRun(parameter("b"));
  return (
    <>
      <PageHeader title="Compare two runs" trail={[{ title: "Jobs", href: "/jobs" }]} />
      {first.isEnabled && second.isEnabled ? (
        <Loaded query={first}>
          {(a) => <Loaded query={second}>{(b) => <Comparison runs={[a, b]} />}</Loaded>}
        </Loaded>
      ) : (
        <Empty title="Two runs are needed">
          <Link href="/jobs">Pick them in the list of jobs</Link>
        </Empty>
      )}
    </>
  );
}
