import type { ReactNode } from "react";
import { Link } from "wouter";
import { hasStatus, useApi, withQuery } from "../../api/client";
import { useHistoryPeriod, useSession } from "../../api/session";
import type { Kind, RunDetails } from "../../api/types";
import { StateBadge } from "../../components/Badge";
import { Code } from "../../components/Code";
import { PageHeader } from "../../components/Layout";
import { Empty, Failure, Loading } from "../../components/Placeholders";
import { asSentence } from "../../format";
import { objectPage, sectionOf } from "../../routes";
import { ActionButtons } from "../actions/ActionButtons";
import { RayDashboard } from "../dashboard/RayDashboard";
import { Logs } from "../logs/Logs";
import { Events, Groups, Pods } from "./Cluster";
import { Outputs } from "./Outputs";
import { Resources } from "./Resources";
import { isJob, isMaker, runPath, type Subject, useObject } from "./subject";
import { Summary } from "./Summary";
import { Verdict } from "./Verdict";

interface Tab {
  path: string;
  title: string;
  content: ReactNode;
}

function tabsOf(subject: Subject): Tab[] {
  const { row, object, run } = subject;
  const runs = !isMaker(row.kind);
  const manifest = object?.manifest ?? run?.manifest;
  const clusters = object?.clusters ?? [];
  const pods = (
    <>
      {isJob(row) && <Groups clusters={clusters} />}
      <Pods clusters={clusters} />
    </>
  );
  const tab = (title: string, content: ReactNode, path = title.toLowerCase()) => ({ title, content, path });
  return [
    tab("Summary", <Summary subject={subject} />, ""),
    runs && tab("Logs", <Logs subject={subject} />),
    runs && tab("Resources", <Resources subject={subject} />),
    isJob(row) && tab("Outputs", <Outputs subject={subject} />),
    clusters.length > 0 && tab("Pods", pods),
    object && tab("Events", <Events events={object.events} />),
    manifest && tab("Manifest", <Code label="Manifest" text={manifest} />),
    (object?.hasDashboard || run?.hasDashboard) &&
      tab("Ray dashboard", <RayDashboard subject={subject} />, "dashboard"),
  ].filter((one) => typeof one === "object");
}

function Details({ subject, tab = "" }: { subject: Subject; tab?: string }) {
  const { row, page } = subject;
  const section = sectionOf(row.kind);
  const trail = [{ title: section.title, href: `/${section.path}` }];
  if (!useSession().isLocal)
    trail.push({ title: row.namespace, href: withQuery(`/${section.path}`, { namespace: row.namespace }) });
  const tabs = tabsOf(subject);
  const chosen = tabs.find((one) => one.path === tab) ?? tabs[0]!;
  return (
    <>
      <PageHeader title={row.name} trail={trail} badge={<StateBadge state={row.state} />}>
        <ActionButtons subject={subject} />
      </PageHeader>
      <Verdict subject={subject} isBrief={chosen.path !== ""} />
      <nav className="tabs" aria-label="Views">
        {tabs.map(({ path, title }) => (
          <Link
            key={path}
            href={path ? `${page}/${path}` : page}
            aria-current={path === chosen.path ? "page" : undefined}
          >
            {title}
          </Link>
        ))}
      </nav>
      {chosen.content}
    </>
  );
}

function NotFound({ kind, error }: { kind: Kind; error: Error }) {
  const section = sectionOf(kind);
  return (
    <Empty title="It is not here" isPage>
      <p>{asSentence(error.message)}</p>
      <Link href={`/${section.path}`}>See all {section.title.toLowerCase()}</Link>
    </Empty>
  );
}

export function ObjectPage({
  kind,
  namespace,
  name,
  tab,
}: {
  kind: Kind;
  namespace: string;
  name: string;
  tab?: string;
}) {
  const { live, recorded, object, run, report } = useObject(namespace, kind, name);
  const row = object?.row ?? run?.row;
  if (row && report) {
    const page = objectPage(namespace, { kind, name });
    return <Details subject={{ row, report, object, run, noRun: recorded.error?.message, page }} tab={tab} />;
  }
  if (!live.error || (recorded.isEnabled && !recorded.isFetched)) return <Loading />;
  return hasStatus(live.error, 404) ? <NotFound kind={kind} error={live.error} /> : <Failure query={live} />;
}

export function RunPage({ namespace, id, tab }: { namespace: string; id: string; tab?: string }) {
  const path = runPath(namespace, id);
  const query = useApi<RunDetails>(path, {}, { every: useHistoryPeriod() });
  const { data: run, error } = query;
  if (error && hasStatus(error, 404)) return <NotFound kind="RayJob" error={error} />;
  if (!run || hasStatus(error, 403)) return error ? <Failure query={query} /> : <Loading />;
  return <Details subject={{ row: run.row, report: run.report, run, page: path }} tab={tab} />;
}
