import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { post, useApi } from "../../api/client";
import type { ActionResult, Kind, ObjectDetails } from "../../api/types";
import { PageHeader } from "../../components/Layout";
import { ErrorText, Loaded } from "../../components/Placeholders";
import { objectPage, sectionOf } from "../../routes";
import { objectPath } from "../details/subject";
import { ActionDialog } from "./ActionDialog";
import { YamlEditor } from "./YamlEditor";

function Editor({ details: { row, manifest: current } }: { details: ObjectDetails }) {
  const [, navigate] = useLocation();
  const [manifest, setManifest] = useState(current);
  const request = { namespace: row.namespace, manifest };
  const preview = useMutation({ mutationFn: () => post<ActionResult>("/actions/diff", request) });
  const page = objectPage(row.namespace, row);
  const forecast = preview.data?.output?.trim();
  return (
    <>
      <YamlEditor text={manifest} onChange={setManifest} />
      <ErrorText error={preview.error} />
      <div className="buttons">
        <button className="primary" disabled={preview.isPending} onClick={() => preview.mutate()}>
          {preview.isPending ? "Working…" : "Preview the change"}
        </button>
        <Link className="button" href={page}>
          Cancel
        </Link>
        <span role="status">{forecast === "" && "Nothing would change."}</span>
      </div>
      {forecast && (
        <ActionDialog
          action="edit"
          title={`Apply this to ${row.name}?`}
          confirm="Apply"
          isDestructive
          request={request}
          onClose={preview.reset}
          onDone={() => navigate(page)}
        >
          <pre className="forecast" role="group" aria-label="What would happen" tabIndex={0}>
            {forecast}
          </pre>
        </ActionDialog>
      )}
    </>
  );
}

export default function Edit({ kind, namespace, name }: { kind: Kind; namespace: string; name: string }) {
  const details = useApi<ObjectDetails>(objectPath(namespace, kind, name));
  const section = sectionOf(kind);
  const trail = [
    { title: section.title, href: `/${section.path}` },
    { title: name, href: objectPage(namespace, { kind, name }) },
  ];
  return (
    <>
      <PageHeader title={`Edit ${name}`} trail={trail} />
      {/* A manifest from the cache may be outdated, and an edit of it would be refused. */}
      {details.isFetchedAfterMount && <Loaded query={details}>{(data) => <Editor details={data} />}</Loaded>}
    </>
  );
}
