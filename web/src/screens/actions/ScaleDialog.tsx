import { useState } from "react";
import type { ClusterView } from "../../api/types";
import { Field } from "../../components/Fields";
import { Notes } from "../../components/Placeholders";
import { ActionDialog } from "./ActionDialog";

const COUNTS = { replicas: "Replicas", min: "Minimum", max: "Maximum" } as const;
type Count = keyof typeof COUNTS;

export function ScaleDialog({
  namespace,
  cluster,
  onClose,
}: {
  namespace: string;
  cluster: ClusterView;
  onClose: () => void;
}) {
  const groups = cluster.groups.filter((one) => !one.isHead);
  const [name, setName] = useState(groups[0]?.name);
  // Only what the user has typed is sent, so the autoscaler's own changes are not undone.
  const [typed, setTyped] = useState<Partial<Record<Count, string>>>({});
  const group = groups.find((one) => one.name === name);
  if (!group) return null;
  const shrinks = [typed.replicas, typed.max].some((count) => count && Number(count) < group.replicas);
  return (
    <ActionDialog
      action="scale"
      title={`Scale ${cluster.name}`}
      confirm={shrinks ? "Scale down" : "Scale"}
      request={{ namespace, name: cluster.name, group: name, ...typed }}
      onClose={onClose}
    >
      <Field label="Worker group">
        {(ids) => (
          <select
            {...ids}
            value={name}
            onChange={(event) => {
              setName(event.target.value);
              setTyped({});
            }}
          >
            {groups.map((one) => (
              <option key={one.name}>{one.name}</option>
            ))}
          </select>
        )}
      </Field>
      <div className="fields">
        {(Object.keys(COUNTS) as Count[]).map((count) => (
          <Field key={count} label={COUNTS[count]}>
            {(ids) => (
              <input
                {...ids}
                type="number"
                min={0}
                value={typed[count] ?? group[count] ?? ""}
                onChange={(event) => setTyped({ ...typed, [count]: event.target.value })}
              />
            )}
          </Field>
        ))}
      </div>
      <Notes
        notes={[
          ...(shrinks ? ["The workers that go are drained first. Work that outlasts that is lost"] : []),
          ...(cluster.isAutoscaled
            ? ["Ray's autoscaler changes the replicas again, within the minimum and maximum"]
            : []),
        ]}
      />
    </ActionDialog>
  );
}
