import { useQueries, useQueryClient } from "@tanstack/react-query";
import { memo, useEffect, useLayoutEffect, useRef, useState } from "react";
import { get, withQuery } from "../../api/client";
import type { LogLines as Lines } from "../../api/types";
import { useSettled } from "../../components/Fields";
import { spansOf, splitAtMatches } from "./ansi";
import { LINE_HEIGHT, scrolling } from "./scrolling";

const PAGE_LINES = 500;
const MARGIN_LINES = 20;

export const LineText = memo(function LineText({ text, search }: { text: string; search: string }) {
  return spansOf(text).map((span, index) => (
    <span key={index} className={span.className}>
      {splitAtMatches(span.text, search).map((piece, place) =>
        place % 2 ? <mark key={place}>{piece}</mark> : piece,
      )}
    </span>
  ));
});

interface Props {
  path: string;
  log: string;
  total: number;
  /** Changes whenever the log does. */
  size: number;
  search: string;
  /** The line that the address names, counted from 1. */
  marked: number;
  follows: boolean;
  linkTo: (line: number) => string;
  onMark: (line: number) => void;
  onLeaveEnd: () => void;
}

/** Fetches the pages around the view. Returns a function that gives a line, if it has arrived. */
function useLines({ path, log, total, size }: Props, first: number, end: number) {
  // Dragging the scrollbar passes thousands of pages, of which only the last is wanted.
  const near = useSettled(Math.floor(first / PAGE_LINES), 40);
  const last = Math.ceil(total / PAGE_LINES) - 1;
  const inView = [Math.floor(first / PAGE_LINES), Math.floor((end - 1) / PAGE_LINES)];
  const pages = [...new Set([near - 1, near, near + 1, near + 2, ...inView])].filter(
    (page) => page >= 0 && page <= last,
  );
  const results = useQueries({
    queries: pages.map((page) => ({
      queryKey: [`${path}/lines`, log, page],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        get<Lines>(withQuery(`${path}/lines`, { log, from: page * PAGE_LINES, count: PAGE_LINES }), signal),
      enabled: Math.abs(page - near) <= 2,
      staleTime: 30_000,
      gcTime: 30_000,
      retry: 3,
    })),
  });
  // A container that restarts begins another log under the same name.
  const client = useQueryClient();
  const lastSize = useRef(size);
  useEffect(() => {
    if (size < lastSize.current) void client.resetQueries({ queryKey: [`${path}/lines`, log] });
    lastSize.current = size;
  }, [client, path, log, size]);
  // A page that held the log's end when it was fetched is fetched again as the log grows.
  useEffect(() => {
    results.forEach(({ data, isFetching, isError, refetch }, index) => {
      const heldEnd = data && data.total <= (pages[index]! + 1) * PAGE_LINES;
      if (heldEnd && data.size < size && !isFetching && !isError) void refetch();
    });
  });
  return (line: number) =>
    results[pages.indexOf(Math.floor(line / PAGE_LINES))]?.data?.lines[line % PAGE_LINES];
}

export function LogLines(props: Props) {
  const { total, search, marked, follows, linkTo, onMark, onLeaveEnd } = props;
  const view = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [height, setHeight] = useState(0);
  const clicked = useRef(0);
  const { contentHeight, visibleAt, centring } = scrolling(total, height);
  const { first, end, offset } = visibleAt(scrollTop, MARGIN_LINES);
  const lineAt = useLines(props, first, end);

  useLayoutEffect(() => {
    const element = view.current!;
    const observer = new ResizeObserver(() => setHeight(element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (follows) view.current!.scrollTop = contentHeight;
  }, [follows, contentHeight, height]);
  useLayoutEffect(() => {
    if (height === 0 || marked === 0 || clicked.current === marked) return;
    clicked.current = marked;
    view.current!.scrollTop = centring(marked - 1);
  });

  const onScroll = () => {
    const { scrollTop: top, scrollHeight, clientHeight } = view.current!;
    if (follows && top < scrollTop && scrollHeight - top - clientHeight > LINE_HEIGHT) onLeaveEnd();
    setScrollTop(top);
  };
  const numbers = Array.from({ length: end - first }, (_, index) => first + index + 1);
  return (
    <div
      className="log"
      ref={view}
      onScroll={onScroll}
      tabIndex={0}
      role="group"
      aria-label="Lines of the log"
    >
      <div className="log-content" style={{ height: contentHeight }}>
        <div style={{ transform: `translateY(${offset}px)` }}>
          {numbers.map((number) => (
            <div key={number} className={number === marked ? "line marked" : "line"}>
              <a
                href={linkTo(number)}
                tabIndex={-1}
                style={{ width: `${String(total).length + 3}ch` }}
                onClick={(event) => {
                  if (event.ctrlKey || event.metaKey) return;
                  event.preventDefault();
                  onMark((clicked.current = number));
                }}
              >
                {number}
              </a>
              <LineText text={lineAt(number - 1) ?? ""} search={search} />
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
