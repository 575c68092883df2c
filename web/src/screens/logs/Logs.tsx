import { ArrowDownToLine, Download } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { linkTo, useApi, withQuery } from "../../api/client";
import type { LogFile, LogLines as Lines, LogMatches } from "../../api/types";
import { SearchBox, useSettled } from "../../components/Fields";
import { Empty, Loaded, Loading, Notes } from "../../components/Placeholders";
import { counted } from "../../format";
import { useAddress } from "../../routes";
import { objectPath, runPath, type Subject } from "../details/subject";
import { LineText, LogLines } from "./LogLines";

const GROUPS = { output: "The job", workers: "Tasks, actors and containers", ray: "Ray's own logs" } as const;

const titleOf = ({ node, name }: LogFile) => (node ? `${node} / ${name}` : name);

function FilePicker({
  files,
  chosen,
  onChoose,
}: {
  files: LogFile[];
  chosen: LogFile;
  onChoose: (id: string) => void;
}) {
  return (
    <select
      className="log-picker"
      aria-label="Log"
      value={chosen.id}
      onChange={(event) => onChoose(event.target.value)}
    >
      {Object.entries(GROUPS).map(([group, title]) => {
        const own = files.filter((file) => file.group === group);
        return (
          own.length > 0 && (
            <optgroup key={group} label={title}>
              {own.map((file) => (
                <option key={file.id} value={file.id}>
                  {titleOf(file)}
                </option>
              ))}
            </optgroup>
          )
        );
      })}
    </select>
  );
}

function Matches({ path, page, search }: { path: string; page: string; search: string }) {
  const [parameter, change] = useAddress();
  const ray = parameter("ray");
  const found = useApi<LogMatches>(`${path}/search`, { search, ray });
  return (
    <section className="card matches" aria-label="Matches">
      <div className="card-header">
        <h2 aria-live="polite">
          {found.data
            ? `${found.data.isCut ? "The first " : ""}${counted(found.data.matches.length, "matching line")}`
            : "Searching"}
        </h2>
        <label className="check">
          <input
            type="checkbox"
            checked={!!ray}
            onChange={(event) => change({ ray: event.target.checked ? "1" : "" })}
          />
          Ray's own logs too
        </label>
      </div>
      <Loaded query={found}>
        {({ matches }) => (
          <ol>
            {matches.map(({ log, line, text }) => (
              <li key={`${log.id}:${line}`}>
                <Link href={withQuery(page, { log: log.id, line, search, ray })}>
                  <small>
                    {titleOf(log)}:{line}
                  </small>
                  <code>
                    <LineText text={text} search={search} />
                  </code>
                </Link>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </section>
  );
}

interface ViewerProps {
  path: string;
  page: string;
  files: LogFile[];
  /** How often to look for new lines, if there may be any. */
  every: number | false;
}

function Viewer({ path, page, files, every }: ViewerProps) {
  const [parameter, change] = useAddress();
  const chosen = files.find((file) => file.id === parameter("log")) ?? files[0]!;
  const marked = Math.max(0, Math.floor(Number(parameter("line")))) || 0;
  const [wantsEnd, setWantsEnd] = useState(true);
  const follows = wantsEnd && marked === 0;
  const search = useSettled(parameter("search").trim(), 400);
  const log = chosen.id;
  // The last look is taken after the run has ended.
  const end = useApi<Lines>(
    `${path}/lines`,
    { log, count: 0, final: every ? "" : 1 },
    { every, keepsPrevious: true },
  );
  const follow = () => {
    setWantsEnd(!follows);
    change({ line: undefined }, { replace: true });
  };
  return (
    <>
      <div className="toolbar">
        <FilePicker files={files} chosen={chosen} onChoose={(id) => change({ log: id, line: undefined })} />
        <SearchBox
          label="Search on all nodes"
          value={parameter("search")}
          onChange={(text) => change({ search: text }, { replace: true })}
        />
        <button onClick={follow} aria-pressed={follows}>
          <ArrowDownToLine aria-hidden />
          Follow
        </button>
        <a className="button" href={linkTo(`${path}/download`, { log })} download>
          <Download aria-hidden />
          Download
        </a>
      </div>
      {search && <Matches path={path} page={page} search={search} />}
      <Loaded query={end}>
        {({ total, size }) =>
          total === 0 ? (
            <div className="card">
              <Empty title="This log is empty" />
            </div>
          ) : (
            <>
              <LogLines
                key={log}
                {...{ path, log, total, size, search, marked, follows }}
                linkTo={(line) => withQuery(page, { log, line })}
                onMark={(line) => change({ log, line }, { replace: true })}
                onLeaveEnd={() => setWantsEnd(false)}
              />
              <p className="log-footer">{counted(total, "line")}. Click a line's number to link to it.</p>
            </>
          )
        }
      </Loaded>
    </>
  );
}

export function Logs({ subject: { row, object, run, noRun, page } }: { subject: Subject }) {
  const isOver = !!(run ? run.row.endedAt : row.endedAt);
  const [parameter] = useAddress();
  // Of very many logs the server lists only the first, and the one that is chosen.
  const asked = { final: isOver ? 1 : "", log: parameter("log") };
  const options = { every: !isOver && 3000, keepsPrevious: true } as const;
  const recordedPath = `${runPath(row.namespace, run?.row.run ?? "")}/logs`;
  const livePath = `${objectPath(row.namespace, row.kind, row.name)}/logs`;
  const recorded = useApi<{ files: LogFile[] }>(recordedPath, asked, { ...options, enabled: !!run });
  // The recorder may be missing, or may have no access to this cluster.
  const isLive = !!object && (run ? recorded.data?.files.length === 0 : !!noRun);
  const live = useApi<{ files: LogFile[] }>(livePath, asked, { ...options, enabled: isLive });
  if (!run && !isLive) return <Loading />;
  return (
    <>
      <Notes
        notes={
          isLive && live.data?.files.length
            ? ["These logs come from the running Pods, since the history has none"]
            : []
        }
      />
      <Loaded query={isLive ? live : recorded}>
        {({ files }) =>
          files.length === 0 ? (
            <div className="card">
              <Empty title={isOver ? "No logs were recorded" : "There are no logs yet"}>
                {!isOver && "They appear here once the cluster runs."}
              </Empty>
            </div>
          ) : (
            <Viewer
              key={String(isLive)}
              path={isLive ? livePath : recordedPath}
              page={`${page}/logs`}
              files={files}
              every={!isOver && (isLive ? 3000 : 1000)}
            />
          )
        }
      </Loaded>
    </>
  );
}
