import { useSearchParams } from "wouter";
import type { Kind, Named, Row } from "./api/types";

export interface Section {
  path: string;
  kind: Kind;
  title: string;
  noun: string;
}

export const SECTIONS: Section[] = [
  { path: "jobs", kind: "RayJob", title: "Jobs", noun: "job" },
  { path: "clusters", kind: "RayCluster", title: "Clusters", noun: "cluster" },
  { path: "services", kind: "RayService", title: "Services", noun: "service" },
  { path: "schedules", kind: "RayCronJob", title: "Schedules", noun: "schedule" },
  { path: "pools", kind: "RayClusterPool", title: "Pools", noun: "pool" },
];

/** A job on a standing cluster has no RayJob, and is listed with those that have. */
export const sectionOf = (kind: Kind) => SECTIONS.find((one) => one.kind === kind) ?? SECTIONS[0]!;

export const objectPage = (namespace: string, { kind, name }: Named) =>
  `/${sectionOf(kind).path}/${namespace}/${encodeURIComponent(name)}`;

export const pageOf = (row: Row) =>
  row.uid ? objectPage(row.namespace, row) : `/runs/${row.namespace}/${row.run}`;

/** Reads and changes the query of the page's address, so that every view can be linked to. */
export function useAddress() {
  const [query, setQuery] = useSearchParams();
  const change = (changes: Record<string, string | number | undefined>, options?: { replace: boolean }) =>
    setQuery((before) => {
      const after = new URLSearchParams(before);
      for (const [name, value] of Object.entries(changes)) {
        if (value === undefined || value === "") after.delete(name);
        else after.set(name, String(value));
      }
      return after;
    }, options);
  return [(name: string) => query.get(name) ?? "", change] as const;
}
