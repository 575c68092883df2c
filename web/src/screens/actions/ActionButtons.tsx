import { Pause, Pencil, Play, RotateCw, Scaling, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { withQuery } from "../../api/client";
import type { ActionName, Kind } from "../../api/types";
import { sectionOf } from "../../routes";
import type { Subject } from "../details/subject";
import { ActionDialog } from "./ActionDialog";
import { RerunDialog } from "./RerunDialog";
import { ScaleDialog } from "./ScaleDialog";

const BUTTONS = {
  rerun: ["Rerun", RotateCw],
  resume: ["Resume", Play],
  scale: ["Scale", Scaling],
  edit: ["Edit", Pencil],
  suspend: ["Suspend", Pause],
  stop: ["Stop", Square],
  delete: ["Delete", Trash2],
  forget: ["Delete from history", Trash2],
} as const;

function consequenceOf(action: ActionName, kind: Kind): string {
  const isSchedule = kind === "RayCronJob";
  if (action === "stop") return "Ray ends the job's processes. Work that it has not saved is lost.";
  if (action === "forget") return "Its logs, code and output files are deleted for good.";
  if (action === "resume") return isSchedule ? "It makes jobs again." : "Its Pods start again.";
  if (action === "suspend") {
    return isSchedule
      ? "It makes no more jobs until it is resumed."
      : "Its Pods are released. Whatever runs there is stopped, and files outside mounted storage are lost.";
  }
  if (isSchedule) return "Its jobs are deleted with it, also those that still run.";
  if (kind === "RayClusterPool")
    return "Its spares are deleted with it. Jobs keep the clusters that they have claimed.";
  return "Its Pods are deleted with it, and whatever runs there ends. What the history has recorded stays.";
}

function OpenDialog({
  action,
  subject,
  onClose,
}: {
  action: ActionName;
  subject: Subject;
  onClose: () => void;
}) {
  const [, navigate] = useLocation();
  const { row, object, run } = subject;
  // The dialog is about the object that was on screen when it opened, even if its name is used again.
  const [target] = useState({
    namespace: row.namespace,
    kind: row.kind,
    name: row.name,
    uid: row.uid,
    run: run?.row.run,
  });
  if (action === "rerun") return run && <RerunDialog run={run} onClose={onClose} />;
  if (action === "scale") {
    const cluster = object?.clusters[0];
    return cluster && <ScaleDialog namespace={row.namespace} cluster={cluster} onClose={onClose} />;
  }
  const section = sectionOf(row.kind);
  const leaves = action === "delete" || action === "forget";
  const verb = action === "forget" ? "Delete" : BUTTONS[action][0];
  return (
    <ActionDialog
      action={action}
      title={`${verb} ${action === "forget" ? "this run of" : section.noun} ${row.name}?`}
      confirm={verb}
      isDestructive={action !== "resume"}
      request={target}
      onClose={onClose}
      onDone={() => leaves && navigate(withQuery(`/${section.path}`, { namespace: row.namespace }))}
    >
      <p>{consequenceOf(action, row.kind)}</p>
      {(action === "delete" || action === "suspend") && object?.holdsOutputs && !run?.row.endedAt && (
        <p>
          <strong>Its output files are only on its cluster, and are lost.</strong> To fetch them first:{" "}
          <code>{`helio job outputs ${row.name} -n ${row.namespace}`}</code>
        </p>
      )}
    </ActionDialog>
  );
}

/** The server says which actions fit the subject's state and the user's rights. */
export function ActionButtons({ subject }: { subject: Subject }) {
  const [open, setOpen] = useState<ActionName>();
  const { object, run, page } = subject;
  const offered = [
    ...(object?.actions ?? []),
    ...(run?.actions ?? []).filter((one) => one !== "forget" || !object),
  ];
  return (
    <>
      {(Object.keys(BUTTONS) as ActionName[])
        .filter((action) => offered.includes(action))
        .map((action) => {
          const [title, Icon] = BUTTONS[action];
          const content = (
            <>
              <Icon aria-hidden />
              {title}
            </>
          );
          return action === "edit" ? (
            <Link key={action} className="button" href={`${page}/edit`}>
              {content}
            </Link>
          ) : (
            <button key={action} onClick={() => setOpen(action)}>
              {content}
            </button>
          );
        })}
      {open && <OpenDialog action={open} subject={subject} onClose={() => setOpen(undefined)} />}
    </>
  );
}
