import { Download } from "lucide-react";
import { linkTo } from "../../api/client";
import { useSession } from "../../api/session";
import { Code } from "../../components/Code";
import { Empty, Notes } from "../../components/Placeholders";
import { type Column, Table } from "../../components/Table";
import { formatBytes } from "../../format";
import { NoRun } from "./Resources";
import { runPath, type Subject } from "./subject";

export function Outputs({ subject }: { subject: Subject }) {
  const { isLocal } = useSession();
  if (!subject.run) return <NoRun subject={subject} />;
  const { row, outputs } = subject.run;
  const files = outputs.files;
  const columns: Column<(typeof files)[number]>[] = [
    {
      title: "File",
      className: "main",
      cell: ({ path }) => (
        <a className="download" href={linkTo(`${runPath(row.namespace, row.run)}/output`, { path })} download>
          <Download aria-hidden />
          {path}
        </a>
      ),
    },
    { title: "Size", className: "number", cell: ({ bytes }) => formatBytes(bytes) },
  ];
  return (
    <>
      <Notes notes={outputs.troubles} />
      <div className="card">
        {files.length > 0 ? (
          <Table label="Output files" columns={columns} items={files} keyOf={(file) => file.path} />
        ) : (
          <Empty title={row.endedAt ? "No output files were recorded" : "The job has not ended"}>
            Files that a job writes in its working directory appear here when it ends.
          </Empty>
        )}
      </div>
      {files.length > 0 && (
        <Code
          label="Command that downloads them all"
          text={`helio job outputs ${row.run} ${isLocal ? "--on local" : `-n ${row.namespace}`}`}
        />
      )}
    </>
  );
}
