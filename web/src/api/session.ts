import { createContext, use } from "react";
import type { Session } from "./types";

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("there is no session");
  return session;
}

/** How often to read the history, whose changes the server does not announce. */
export const useHistoryPeriod = () => (useSession().isLocal ? 1000 : 3000);
