import { useState } from "react";
import { useLocation } from "wouter";
import type { RunDetails } from "../../api/types";
import { Field } from "../../components/Fields";
import { objectPage } from "../../routes";
import { ActionDialog } from "./ActionDialog";
import { freshName, NAME_HINT, NAME_PATTERN } from "./names";
import { Variables } from "./Variables";

export function RerunDialog({ run, onClose }: { run: RunDetails; onClose: () => void }) {
  const [, navigate] = useLocation();
  const { namespace } = run.row;
  const [name, setName] = useState(() => freshName(run.row.name));
  const [entrypoint, setEntrypoint] = useState("");
  const [variables, setVariables] = useState(() =>
    run.secretNames.map((name) => ({ name, value: "", isSecret: true })),
  );
  return (
    <ActionDialog
      action="rerun"
      title={`Run ${run.row.name} again`}
      confirm="Run"
      request={{ namespace, run: run.row.run, name, entrypoint, variables }}
      onClose={onClose}
      onDone={() => navigate(objectPage(namespace, { kind: "RayJob", name }))}
    >
      <p>
        It gets the recorded code, and a cluster like the recorded one. Secret values must be given again.
      </p>
      <Field label="Name" hint={NAME_HINT}>
        {(ids) => (
          <input
            {...ids}
            required
            pattern={NAME_PATTERN}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        )}
      </Field>
      <Field label="Another command" hint="Leave it empty to run the same one.">
        {(ids) => (
          <input
            {...ids}
            className="mono"
            placeholder={run.row.entrypoint}
            value={entrypoint}
            onChange={(event) => setEntrypoint(event.target.value)}
          />
        )}
      </Field>
      <Variables variables={variables} onChange={setVariables} />
    </ActionDialog>
  );
}
