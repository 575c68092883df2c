import { useMutationState } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import type { ActionResult } from "../api/types";

function Note({ text, page }: { text: string; page: string }) {
  const [shownOn, setShownOn] = useState<string | undefined>(page);
  if (shownOn !== undefined && shownOn !== page) setShownOn(undefined);
  if (shownOn !== page) return null;
  return (
    <aside className="action-notes" aria-label="What the command said">
      <p role="status">{text}</p>
      <button className="icon" aria-label="Dismiss" onClick={() => setShownOn(undefined)}>
        <X aria-hidden />
      </button>
    </aside>
  );
}

/** What the last action's command has said, until the user leaves the page that it led to. */
export function ActionNotes({ page }: { page: string }) {
  const last = useMutationState({ filters: { mutationKey: ["action"], status: "success" } }).at(-1);
  const text = (last?.data as ActionResult | undefined)?.notes?.trim();
  return text ? <Note key={last?.submittedAt} text={text} page={page} /> : null;
}
