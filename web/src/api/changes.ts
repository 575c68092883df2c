import type { Query } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { checkSession, linkTo, queryClient } from "./client";

interface Message {
  /** As NAMESPACE/KIND/NAME. Absent if too many have changed to name them. */
  objects?: string[];
  /** Why the server is not following Kubernetes. */
  trouble: string;
}

/** The server sends a message at least every ten seconds. */
const LONGEST_SILENCE = 25_000;

const pathOf = (query: Query) => String(query.queryKey[0]);

/** A hidden tab only marks its data as old, and fetches it when it is shown again. */
async function refresh(predicate: (query: Query) => boolean) {
  const refetchType = document.hidden ? "none" : "active";
  // An answer that is on its way may be older than the change.
  if (queryClient.isFetching({ predicate }) > 0)
    await queryClient.invalidateQueries({ predicate, refetchType }, { cancelRefetch: false });
  await queryClient.invalidateQueries({ predicate, refetchType }, { cancelRefetch: false });
}

function take({ objects }: Message) {
  if (objects?.length === 0) return;
  const named = new Set(objects?.map((key) => `/objects/${key}`));
  const isOneObject = (path: string) => /^\/objects(\/[^/]+){3}$/.test(path);
  void refresh((query) => pathOf(query).startsWith("/lists/") || pathOf(query) === "/overview");
  void refresh((query) => pathOf(query) === "/gpus/now");
  void refresh((query) => (objects ? named.has(pathOf(query)) : isOneObject(pathOf(query))));
}

/** Keeps every query current, over one WebSocket. Returns what is wrong with the connection, if anything. */
export function useChanges(): string {
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    let socket: WebSocket;
    let timer: number;
    let failures = 0;
    const after = (delay: number, step: () => void) => {
      clearTimeout(timer);
      timer = window.setTimeout(step, delay);
    };
    const drop = () => {
      socket.onclose = socket.onmessage = null;
      socket.close();
    };
    const retry = () => {
      drop();
      // A proxy may close an old connection at any time, so one failure is no news.
      if (++failures > 1) setTrouble("The connection to the console is lost. Trying again…");
      void checkSession();
      after(Math.min(250 * 2 ** failures, 5000), connect);
    };
    const connect = () => {
      socket = new WebSocket(location.origin.replace(/^http/, "ws") + linkTo("/changes"));
      socket.onclose = retry;
      socket.onmessage = (event: MessageEvent<string>) => {
        const message = JSON.parse(event.data) as Message;
        if (failures > 0) void refresh(() => true);
        failures = 0;
        setTrouble(message.trouble && `The console cannot follow Kubernetes: ${message.trouble}`);
        take(message);
        after(LONGEST_SILENCE, retry);
      };
      after(LONGEST_SILENCE, retry);
    };
    connect();
    return () => {
      clearTimeout(timer);
      drop();
    };
  }, []);
  return trouble;
}
