import { GitCompareArrows, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useApi, withQuery } from "../../api/client";
import { useHistoryPeriod, useSession } from "../../api/session";
import type { Kind, Page, Row, State } from "../../api/types";
import { Code } from "../../components/Code";
import { Choice, NamespaceFilter, SearchBox, useSettled } from "../../components/Fields";
import { PageHeader } from "../../components/Layout";
import { Empty, Loaded, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { capitalised } from "../../format";
import { type Section, useAddress } from "../../routes";
import { columnsFor, keyOfRow } from "./columns";

const FILTERS = ["search", "state", "owner", "since", "parent"];

const FIRST_STEPS: Partial<Record<Kind, string>> = {
  RayJob: "helio run --on kubernetes -- python main.py",
  RayCluster: "helio create cluster demo",
  RayService: "helio init --serve app:model\nhelio apply -f service.yaml",
  RayCronJob: "helio apply -f nightly.yaml",
  RayClusterPool: "helio apply -f pool.yaml",
};

function statesOf(kind: Kind): State[] {
  const live: State[] = ["running", "waiting", "stuck", "suspended"];
  if (kind === "RayJob") return [...live, "succeeded", "failed", "stopped"];
  return kind === "RayCluster" || kind === "RayService" ? [...live, "ended"] : live;
}

export function SubmitLink({ namespace }: { namespace: string }) {
  const { isLocal } = useSession();
  const offer = useApi<{ maySubmit: boolean }>("/rights", { namespace }, { enabled: !isLocal });
  return (
    offer.data?.maySubmit && (
      <Link className="button primary" href={withQuery("/submit", { namespace })}>
        <Plus aria-hidden />
        Submit a job
      </Link>
    )
  );
}

function Filters({ kind }: { kind: Kind }) {
  const [parameter, change] = useAddress();
  const filter = (name: string, replace = false) => ({
    value: parameter(name),
    onChange: (value: string) => change({ [name]: value, page: undefined }, { replace }),
  });
  const states = statesOf(kind).map((state): [string, string] => [state, capitalised(state)]);
  const periods: [string, string][] = [
    ["", "Any time"],
    ["1h", "Last hour"],
    ["24h", "Last 24 hours"],
    ["7d", "Last 7 days"],
  ];
  return (
    <div className="toolbar" role="search">
      <SearchBox
        label={kind === "RayJob" ? "Name, command or owner" : "Name or owner"}
        {...filter("search", true)}
      />
      <NamespaceFilter />
      <Choice
        label="State"
        options={[["", kind === "RayJob" ? "Any state" : "All live"], ...states]}
        {...filter("state")}
      />
      {kind === "RayJob" && <Choice label="Time" options={periods} {...filter("since")} />}
      {["owner", "parent"].filter(parameter).map((name) => (
        <button key={name} onClick={() => filter(name).onChange("")} title="Remove this filter">
          {name === "owner" ? "Owner" : "Of"} {parameter(name)} ×
        </button>
      ))}
    </div>
  );
}

function NothingFound({ section }: { section: Section }) {
  const [parameter, change] = useAddress();
  const { isLocal } = useSession();
  const plural = section.title.toLowerCase();
  if ([...FILTERS, "page"].some(parameter)) {
    const cleared = Object.fromEntries([...FILTERS, "page"].map((name) => [name, undefined]));
    return (
      <Empty title={`No ${plural} match`}>
        <button onClick={() => change(cleared)}>Clear the filters</button>
      </Empty>
    );
  }
  return (
    <Empty title={`There are no ${plural} yet`}>
      <p>To start one from a terminal:</p>
      <Code label="Command" text={isLocal ? "helio run -- python main.py" : FIRST_STEPS[section.kind]!} />
    </Empty>
  );
}

/** Lets the user pick two jobs to compare. */
function usePicks() {
  const [picks, setPicks] = useState<string[]>([]);
  const column: Column<Row> = {
    title: "Compare",
    className: "pick",
    cell: (row) => {
      const id = `${row.namespace}/${row.run ?? row.name}`;
      const others = picks.filter((one) => one !== id);
      return (
        <input
          type="checkbox"
          aria-label={`Compare ${row.name}`}
          checked={picks.includes(id)}
          onChange={(event) => setPicks(event.target.checked ? [...others.slice(-1), id] : others)}
        />
      );
    },
  };
  return [picks, column] as const;
}

export function ListPage({ section }: { section: Section }) {
  const [parameter, change] = useAddress();
  const { isLocal } = useSession();
  const isJobs = section.kind === "RayJob";
  const [picks, pickColumn] = usePicks();
  const page = Math.max(1, Number(parameter("page")) || 1);
  const asked = Object.fromEntries(
    [...FILTERS, "namespace", "sort", "order"].map((name) => [name, parameter(name)]),
  );
  const search = useSettled(parameter("search"), 150);
  const every = useHistoryPeriod();
  const list = useApi<Page>(
    `/lists/${section.kind}`,
    { ...asked, search, page },
    { every, keepsPrevious: true },
  );
  const by = parameter("sort") || "created";
  const isAscending = parameter("order") === "ascending";
  const onSort = (sort: string) => {
    const ascends = sort === by ? !isAscending : sort === "name";
    change({ sort, order: ascends ? "ascending" : undefined, page: undefined });
  };
  const columns = [
    ...(isJobs ? [pickColumn] : []),
    ...columnsFor(section.kind, !isLocal && !asked.namespace),
  ];
  return (
    <>
      <PageHeader title={section.title}>
        {picks.length === 1 && <span className="muted">Pick one more to compare</span>}
        {picks.length === 2 && (
          <Link className="button" href={withQuery("/compare", { a: picks[0], b: picks[1] })}>
            <GitCompareArrows aria-hidden />
            Compare
          </Link>
        )}
        {isJobs && <SubmitLink namespace={parameter("namespace")} />}
      </PageHeader>
      <Filters kind={section.kind} />
      <Notes notes={list.data?.notes ?? []} />
      <div className="card">
        <Loaded query={list}>
          {({ items, hasMore }) =>
            items.length === 0 ? (
              <NothingFound section={section} />
            ) : (
              <>
                <Table
                  label={section.title}
                  {...{ columns, items }}
                  keyOf={keyOfRow}
                  sorting={{ by, isAscending, onSort }}
                />
                {(hasMore || page > 1) && (
                  <nav className="pager" aria-label="Pages">
                    <button disabled={page === 1} onClick={() => change({ page: page - 1 })}>
                      Previous
                    </button>
                    Page {page}
                    <button disabled={!hasMore} onClick={() => change({ page: page + 1 })}>
                      Next
                    </button>
                  </nav>
                )}
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
