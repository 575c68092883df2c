import { useMutation, useQuery } from "@tanstack/react-query";
import { post, queryClient } from "../../api/client";
import type { ActionResult } from "../../api/types";
import { Code } from "../../components/Code";
import { useSettled } from "../../components/Fields";

/** Has the server run a helio command as the user. */
export function useAction(action: string, onDone: (result: ActionResult) => void) {
  return useMutation({
    mutationKey: ["action"],
    mutationFn: (request: object) => post<ActionResult>(`/actions/${action}`, request),
    onSuccess: (result) => {
      onDone(result);
      void queryClient.invalidateQueries({
        predicate: ({ queryKey }) => !String(queryKey[0]).startsWith("/commands"),
      });
    },
  });
}

/** The command that the server would run for this request. */
export function Command({ action, request }: { action: string; request: object }) {
  const asked = useSettled(JSON.stringify(request), 150);
  const { data, error } = useQuery({
    queryKey: ["/commands", action, asked],
    queryFn: () => post<ActionResult>(`/commands/${action}`, JSON.parse(asked) as object),
    placeholderData: (previous) => previous,
    staleTime: Infinity,
  });
  return (
    <div className="command">
      <small>The same from a terminal</small>
      <Code label="Command" text={data?.command ?? (error ? `# ${error.message}` : "helio …")} />
    </div>
  );
}
