import { useApi } from "../../api/client";
import type { Resource, RunDetails, Usage } from "../../api/types";
import { Chart } from "../../components/Chart";
import { Card } from "../../components/Layout";
import { Empty, Loaded, Loading } from "../../components/Placeholders";
import { asSentence, formatBytes, formatNumber } from "../../format";
import { runPath, type Subject } from "./subject";

const GIBIBYTE = 2 ** 30;

const RESOURCES: { key: Resource; title: string; format: (value: number) => string; unit?: number }[] = [
  { key: "gpus", title: "GPUs", format: formatNumber },
  { key: "gpuMemory", title: "GPU memory", format: formatBytes, unit: GIBIBYTE },
  { key: "cpu", title: "CPUs", format: formatNumber },
  { key: "memory", title: "Memory", format: formatBytes, unit: GIBIBYTE },
];

export function describePeak({ peakUsage }: RunDetails): string {
  return RESOURCES.flatMap(({ key, title, format, unit }) => {
    const peak = peakUsage?.[key];
    return peak && key !== "gpuMemory"
      ? [`${format(peak.used)} of ${format(peak.asked)}${unit ? "" : ` ${title}`}`]
      : [];
  }).join(", ");
}

/** Stands in for a view that needs the history, while there is no run. */
export function NoRun({ subject: { noRun } }: { subject: Subject }) {
  return (
    <div className="card">
      {noRun ? <Empty title="Nothing is recorded">{asSentence(noRun)}</Empty> : <Loading />}
    </div>
  );
}

function Charts({ times, resources }: Usage) {
  if (times.length < 2) {
    return (
      <div className="card">
        <Empty title="There are too few samples for a chart">Each node is sampled every ten seconds.</Empty>
      </div>
    );
  }
  return (
    <div className="columns">
      {RESOURCES.map(({ key, title, format, unit }, color) => {
        const amounts = resources[key];
        if (!amounts?.asked.some(Boolean) && !amounts?.used.some(Boolean)) return null;
        const lines = [
          { label: "Asked for", values: amounts.asked, color, isLimit: true },
          { label: "In use", values: amounts.used, color },
        ];
        const label = `${title} over time: at most ${format(Math.max(...amounts.used))} in use`;
        return (
          <Card key={key} title={title}>
            <Chart {...{ label, times, lines, format, unit }} />
          </Card>
        );
      })}
    </div>
  );
}

export function Resources({ subject }: { subject: Subject }) {
  const row = subject.run?.row;
  const path = row ? `${runPath(row.namespace, row.run)}/usage` : "";
  const usage = useApi<Usage>(
    path,
    { end: row?.endedAt },
    { enabled: !!row, every: !row?.endedAt && 10_000, keepsPrevious: true },
  );
  return row ? <Loaded query={usage}>{(data) => <Charts {...data} />}</Loaded> : <NoRun subject={subject} />;
}
