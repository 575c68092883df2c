import { useMutation } from "@tanstack/react-query";
import { FileArchive, FolderOpen } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { Button, FileTrigger } from "react-aria-components";
import { Field } from "../../components/Fields";
import { Card } from "../../components/Layout";
import { ErrorText } from "../../components/Placeholders";
import { counted, formatBytes } from "../../format";
import { freshName, NAME_HINT, NAME_PATTERN } from "./names";
import type { FormProps } from "./Submit";
import { fromFolder, fromZip, type Project, uploadOf } from "./upload";
import { Command, useAction } from "./useAction";
import { type Variable, Variables } from "./Variables";

function CodePicker({ project, onChoose }: { project?: Project; onChoose: (project: Project) => void }) {
  const read = useMutation({
    mutationFn: async (load: () => Project | Promise<Project>) => load(),
    onSuccess: onChoose,
  });
  const bytes = project?.files.reduce((sum, { content }) => sum + content.size, 0) ?? 0;
  const take = (load: (files: File[]) => Project | Promise<Project>) => (chosen: FileList | null) => {
    const files = [...(chosen ?? [])];
    if (files.length > 0) read.mutate(() => load(files));
  };
  return (
    <>
      <div className="buttons">
        <FileTrigger acceptDirectory onSelect={take(fromFolder)}>
          <Button>
            <FolderOpen aria-hidden />
            Choose a folder
          </Button>
        </FileTrigger>
        <FileTrigger acceptedFileTypes={[".zip"]} onSelect={take((files) => fromZip(files[0]!))}>
          <Button>
            <FileArchive aria-hidden />
            Choose a zip
          </Button>
        </FileTrigger>
        <span role="status" className={project ? "" : "muted"}>
          {project
            ? `${project.name}: ${counted(project.files.length, "file")}, ${formatBytes(bytes)}`
            : "Its requirements.txt or pyproject.toml is installed."}
        </span>
      </div>
      <ErrorText error={read.error} />
    </>
  );
}

export function JobForm({ namespace, offer, onDone }: FormProps) {
  const [project, setProject] = useState<Project>();
  const [values, setValues] = useState<Record<string, string>>({});
  const [suggestedName, setSuggestedName] = useState(() => freshName("job"));
  const [variables, setVariables] = useState<Variable[]>([]);
  const submit = useAction("submit", onDone);
  const valueOf = (key: string) => values[key] ?? (key === "name" ? suggestedName : "");
  const bound = (key: string) => ({
    value: valueOf(key),
    onChange: (event: { target: { value: string } }) => setValues({ ...values, [key]: event.target.value }),
  });
  const input = (key: string, label: string, more: ComponentProps<"input"> = {}, hint?: string) => (
    <Field label={label} hint={hint}>
      {(ids) => <input {...ids} {...bound(key)} {...more} />}
    </Field>
  );
  const choice = (key: string, label: string, none: string, names: string[] = []) => (
    <Field label={label}>
      {(ids) => (
        <select {...ids} {...bound(key)} disabled={names.length === 0}>
          <option value="">{none}</option>
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </Field>
  );
  // What another namespace offered does not count.
  const pool = offer?.pools.includes(valueOf("pool")) ? valueOf("pool") : "";
  const template = offer?.templates.includes(valueOf("worker-template")) ? valueOf("worker-template") : "";
  const ownSizes = template ? ["worker-template"] : ["worker-cpu", "worker-memory", "worker-gpu"];
  const flags = pool ? ["pool"] : ["image", "head-cpu", "head-memory", "worker-replicas", ...ownSizes];
  const request = {
    namespace,
    name: valueOf("name"),
    entrypoint: valueOf("entrypoint"),
    flags: Object.fromEntries(flags.map((key) => [key, valueOf(key).trim()])),
    variables,
  };
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(uploadOf(request, project ?? { name: "", files: [] }));
      }}
    >
      <Card title="Code">
        <div className="stack padded">
          <CodePicker
            project={project}
            onChoose={(chosen) => {
              setProject(chosen);
              setSuggestedName(freshName(chosen.name));
            }}
          />
          {input("entrypoint", "Command", {
            required: true,
            className: "mono",
            placeholder: "python main.py",
          })}
          {input("name", "Name", { required: true, pattern: NAME_PATTERN }, NAME_HINT)}
          <Variables variables={variables} onChange={setVariables} />
        </div>
      </Card>
      <Card title="Cluster">
        <div className="stack padded">
          <div className="fields">
            {choice("pool", "Warm pool", "None: start a new cluster", offer?.pools)}
            {!pool &&
              choice("worker-template", "Compute template for workers", "None: give sizes", offer?.templates)}
          </div>
          {!pool && (
            <>
              <div className="fields">
                {input("worker-replicas", "Workers", { type: "number", min: 0, placeholder: "1" })}
                {!template &&
                  input("worker-gpu", "GPUs of each", { type: "number", min: 0, placeholder: "0" })}
                {!template && input("worker-cpu", "CPUs of each", { placeholder: "2" })}
                {!template && input("worker-memory", "Memory of each", { placeholder: "4Gi" })}
              </div>
              <div className="fields">
                {input("head-cpu", "Head's CPUs", { placeholder: "2" })}
                {input("head-memory", "Head's memory", { placeholder: "4Gi" })}
              </div>
              {input(
                "image",
                "Image",
                { className: "mono" },
                "By default the namespace's, or else Ray's own.",
              )}
            </>
          )}
        </div>
      </Card>
      <Command action="submit" request={request} />
      <ErrorText error={submit.error} />
      <div className="buttons">
        <button className="primary" disabled={submit.isPending || !offer}>
          {submit.isPending ? "Working…" : "Submit"}
        </button>
      </div>
    </form>
  );
}
