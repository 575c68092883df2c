import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";

/**
 * Cookies are shared between all ports of a host, so the server also wants this proof, which only pages of
 * this origin can read.
 */
const PROOF = "heliostat-proof";

export const proof = {
  get: () => localStorage.getItem(PROOF) ?? "none",
  set: (value: string) => localStorage.setItem(PROOF, value),
};

export class ApiError extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

export type Parameters = Record<string, string | number | undefined>;

export function withQuery(path: string, parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined && value !== "") query.set(name, String(value));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/** For links and WebSockets, which can carry no header. */
export const linkTo = (path: string, parameters: Parameters = {}) =>
  withQuery(`/api${path}`, { ...parameters, proof: proof.get() });

async function send<T>(path: string, options: RequestInit): Promise<T> {
  let response: Response;
  try {
    response = await fetch(`/api${path}`, { ...options, headers: { "X-Heliostat-Proof": proof.get() } });
  } catch {
    throw new ApiError(0, "The console's server does not answer.");
  }
  if (response.ok) return (await response.json()) as T;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  const message = isOurs ? (await response.text()).trim() : `The server answered ${response.status}.`;
  if (response.status === 401 && !/^\/(login|session)/.test(path)) void checkSession();
  throw new ApiError(response.status, message);
}

export const get = <T>(path: string, signal?: AbortSignal) => send<T>(path, { signal });

export const post = <T>(path: string, body: Blob | object = {}) =>
  send<T>(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so being offline means nothing.
    queries: { networkMode: "always", retry: false, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

export const checkSession = () =>
  queryClient.invalidateQueries({ queryKey: ["/session"] }, { cancelRefetch: false });

interface Options {
  enabled?: boolean;
  /** In milliseconds, for what no change of an object announces. */
  every?: number | false;
  /** Shows the last answer while one for other parameters is on its way. */
  keepsPrevious?: boolean;
}

/** Reads from the server. The path is the query's key, by which `useChanges` refreshes it. */
export function useApi<T>(path: string, parameters: Parameters = {}, options: Options = {}) {
  return useQuery({
    queryKey: [path, parameters],
    queryFn: ({ signal }) => get<T>(withQuery(path, parameters), signal),
    enabled: options.enabled ?? true,
    refetchInterval: options.every ?? false,
    placeholderData: options.keepsPrevious ? keepPreviousData : undefined,
  });
}
