import { useQuery } from "@tanstack/react-query";
import { post } from "../../api/client";
import { Loaded, Notes } from "../../components/Placeholders";
import { useTheme } from "../../components/theme";
import { useAddress } from "../../routes";
import type { Subject } from "../details/subject";
import { useEffect, useRef, useState } from "react";

interface Pass {
  pass: string;
  path: string;
}

/** Keeps the frame's page in this page's address, so that it can be linked to. */
function Frame({ path }: { path: string }) {
  const [parameter, change] = useAddress();
  const [firstPage] = useState(parameter("page"));
  const frame = useRef<HTMLIFrameElement>(null);
  const theme = useTheme();
  useEffect(() => {
    const follow = ({ source, data }: MessageEvent<unknown>) => {
      if (source === frame.current?.contentWindow && typeof data === "string")
        change({ page: data.slice(0, 2000) }, { replace: true });
    };
    addEventListener("message", follow);
    return () => removeEventListener("message", follow);
  });
  // Whoever owns a cluster chooses what it serves. Without allow-same-origin, that gets an origin of its own.
  return (
    <iframe
      ref={frame}
      className="dashboard"
      title="Ray dashboard"
      sandbox="allow-scripts allow-downloads"
      src={`${path}?theme=${theme}#${firstPage}`}
    />
  );
}

export function RayDashboard({ subject: { row, object, run } }: { subject: Subject }) {
  const isLive = !!object?.hasDashboard;
  const wanted = isLive ? { kind: row.kind, name: row.name } : { run: run?.row.run };
  const queryKey = ["/dashboards", row.namespace, wanted];
  const pass = useQuery({
    queryKey,
    queryFn: ({ client }) =>
      post<Pass>("/dashboards", {
        namespace: row.namespace,
        pass: client.getQueryData<Pass>(queryKey)?.pass,
        ...wanted,
      }),
    // A pass ends unless it is renewed.
    refetchInterval: 60_000,
    refetchIntervalInBackground: true,
    staleTime: 60_000,
    gcTime: 0,
  });
  return (
    <>
      <Notes
        notes={
          isLive
            ? []
            : ["Replayed from the history: jobs, tasks, actors, nodes and logs as they were last recorded"]
        }
      />
      <Loaded query={pass}>{({ path }) => <Frame key={path} path={path} />}</Loaded>
    </>
  );
}
