import { Search } from "lucide-react";
import { type ReactNode, useEffect, useId, useState } from "react";
import { useApi } from "../api/client";
import { useSession } from "../api/session";
import { useAddress } from "../routes";

/** Returns `value` once it has stopped changing. */
export function useSettled<T>(value: T, delay = 250): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}

interface FieldProps {
  label: string;
  hint?: string;
  children: (ids: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange: (value: string) => void;
}

export function Choice({ label, value, options, onChange }: ChoiceProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([one, text]) => (
        <option key={one} value={one}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SearchBox({ label, value, onChange }: Omit<ChoiceProps, "options">) {
  return (
    <span className="search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}

export function useNamespaces() {
  return useApi<{ items: string[]; isComplete: boolean }>(
    "/namespaces",
    {},
    { enabled: !useSession().isLocal },
  );
}

/** Filters the page by namespace. A user who may not list namespaces types the name. */
export function NamespaceFilter() {
  const [parameter, change] = useAddress();
  const { data } = useNamespaces();
  const listId = useId();
  const chosen = parameter("namespace");
  const choose = (namespace: string) => change({ namespace, page: undefined });
  if (useSession().isLocal) return null;
  const names = [...new Set([...(data?.items ?? []), chosen])].filter(Boolean).sort();
  if (data?.isComplete !== false) {
    const options = names.map((name): [string, string] => [name, name]);
    return (
      <Choice
        label="Namespace"
        value={chosen}
        options={[["", "All namespaces"], ...options]}
        onChange={choose}
      />
    );
  }
  return (
    <>
      <input
        key={chosen}
        aria-label="Namespace"
        placeholder="Your namespaces"
        list={listId}
        defaultValue={chosen}
        onBlur={(event) => event.target.value.trim() !== chosen && choose(event.target.value.trim())}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <datalist id={listId}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
