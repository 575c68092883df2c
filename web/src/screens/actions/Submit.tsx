import { useId, useState } from "react";
import { Link, useLocation } from "wouter";
import { useApi, withQuery } from "../../api/client";
import { useSession } from "../../api/session";
import type { ActionResult, NamespaceOffer } from "../../api/types";
import { Field, useNamespaces, useSettled } from "../../components/Fields";
import { PageHeader } from "../../components/Layout";
import { ErrorText } from "../../components/Placeholders";
import { objectPage, useAddress } from "../../routes";
import { JobForm } from "./JobForm";
import { Command, useAction } from "./useAction";
import { YamlEditor } from "./YamlEditor";

const EXAMPLE = `apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: hello
spec:
  entrypoint: python -c "import ray; ray.init(); print(ray.cluster_resources())"
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 1, memory: 4Gi}
`;

export interface FormProps {
  namespace: string;
  offer?: NamespaceOffer;
  onDone: (result: ActionResult) => void;
}

function ManifestForm({ namespace, onDone }: FormProps) {
  const [manifest, setManifest] = useState(EXAMPLE);
  const create = useAction("create", onDone);
  return (
    <>
      <YamlEditor text={manifest} onChange={setManifest} />
      <Command action="create" request={{ namespace }} />
      <ErrorText error={create.error} />
      <div className="buttons">
        <button
          className="primary"
          disabled={create.isPending}
          onClick={() => create.mutate({ namespace, manifest })}
        >
          {create.isPending ? "Working…" : "Submit"}
        </button>
      </div>
    </>
  );
}

export default function Submit() {
  const [, navigate] = useLocation();
  const [parameter] = useAddress();
  const known = useNamespaces().data?.items ?? [];
  const usual = useSession().namespace;
  const [typed, setTyped] = useState<string>();
  const namespace =
    typed ?? (parameter("namespace") || (known.includes(usual) ? usual : (known[0] ?? usual)));
  const settled = useSettled(namespace.trim());
  const offer = useApi<NamespaceOffer>("/offer", { namespace: settled }, { enabled: settled !== "" });
  const listId = useId();
  const isYaml = parameter("from") === "yaml";
  const props: FormProps = {
    namespace: namespace.trim(),
    offer: offer.data?.maySubmit ? offer.data : undefined,
    onDone: ({ created }) => navigate(created ? objectPage(created.namespace, created) : "/jobs"),
  };
  const refusal =
    offer.data?.maySubmit === false && !isYaml
      ? new Error(`you may not create RayJobs, or the Secrets that hold their code, in ${settled}`)
      : offer.error;
  return (
    <div className="form">
      <PageHeader title="Submit a job" trail={[{ title: "Jobs", href: "/jobs" }]} />
      <nav className="tabs" aria-label="Ways to submit">
        {[false, true].map((yaml) => (
          <Link
            key={String(yaml)}
            href={withQuery("/submit", { namespace: parameter("namespace"), from: yaml ? "yaml" : "" })}
            aria-current={yaml === isYaml ? "page" : undefined}
          >
            {yaml ? "From YAML" : "From your code"}
          </Link>
        ))}
      </nav>
      <div className="fields">
        <Field label="Namespace">
          {(ids) => (
            <input
              {...ids}
              list={listId}
              value={namespace}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
        </Field>
      </div>
      <datalist id={listId}>
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <ErrorText error={refusal} />
      {/* Both stay, so that a look at the other loses nothing that was typed. */}
      <div className="stack" hidden={isYaml}>
        <JobForm {...props} />
      </div>
      <div className="stack" hidden={!isYaml}>
        <ManifestForm {...props} />
      </div>
    </div>
  );
}
