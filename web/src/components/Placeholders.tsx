import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, Info, Lock } from "lucide-react";
import { Component, type ReactNode } from "react";
import { hasStatus } from "../api/client";
import { asSentence } from "../format";

export function Loading({ rows = 4 }: { rows?: number }) {
  return (
    <div className="loading" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, index) => (
        <span key={index} />
      ))}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: ReactNode;
  /** It is all that the page shows, so its title is the page's heading. */
  isPage?: boolean;
  children?: ReactNode;
}

export function Empty({ title, icon = <Inbox aria-hidden />, isPage, children }: EmptyProps) {
  return (
    <div className="empty">
      {icon}
      {isPage ? <h1>{title}</h1> : <strong>{title}</strong>}
      {children && <div>{children}</div>}
    </div>
  );
}

export function Failure({ query }: { query: UseQueryResult<unknown> }) {
  const isRefused = hasStatus(query.error, 403);
  return (
    <div role="alert">
      <Empty
        title={isRefused ? "You may not see this" : "This could not be loaded"}
        icon={isRefused ? <Lock aria-hidden /> : <CircleAlert aria-hidden />}
      >
        <p>{asSentence(query.error?.message ?? "")}</p>
        <button onClick={() => void query.refetch()}>Try again</button>
      </Empty>
    </div>
  );
}

/** Shows a query's data, or else that it is loading or has failed. Old data outlasts a lost connection. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.error && (query.data === undefined || hasStatus(query.error, 403)))
    return <Failure query={query} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

export function Notes({ notes }: { notes: string[] }) {
  return notes.map((note) => (
    <p className="note" key={note}>
      <Info aria-hidden />
      <span>{asSentence(note)}</span>
    </p>
  ));
}

export function ErrorText({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="error" role="alert">
        <CircleAlert aria-hidden />
        <span>{asSentence(error.message)}</span>
      </p>
    )
  );
}

/** Catches what a screen throws, such as a script that an upgrade of the server has replaced. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty title="This page could not be shown" icon={<CircleAlert aria-hidden />} isPage>
        <p>{this.state.error.message}</p>
        <button onClick={() => location.reload()}>Reload</button>
      </Empty>
    );
  }
}
