import { Plus, X } from "lucide-react";

export interface Variable {
  name: string;
  value: string;
  isSecret: boolean;
}

export function Variables({
  variables,
  onChange,
}: {
  variables: Variable[];
  onChange: (all: Variable[]) => void;
}) {
  return (
    <fieldset className="variables">
      <legend>Environment variables</legend>
      {variables.map((variable, index) => {
        const edit = (changes: Partial<Variable>) =>
          onChange(variables.with(index, { ...variable, ...changes }));
        return (
          <div key={index}>
            <input
              aria-label="Variable's name"
              className="mono"
              placeholder="NAME"
              required
              pattern="[A-Za-z_][A-Za-z0-9_]*"
              value={variable.name}
              onChange={(event) => edit({ name: event.target.value })}
            />
            <input
              aria-label={`Value of ${variable.name || "the variable"}`}
              className="mono"
              type={variable.isSecret ? "password" : "text"}
              autoComplete="off"
              required={variable.isSecret}
              value={variable.value}
              onChange={(event) => edit({ value: event.target.value })}
            />
            <label className="check">
              <input
                type="checkbox"
                checked={variable.isSecret}
                onChange={(event) => edit({ isSecret: event.target.checked })}
              />
              Secret
            </label>
            <button
              type="button"
              className="icon"
              aria-label={`Remove ${variable.name || "the variable"}`}
              onClick={() => onChange(variables.toSpliced(index, 1))}
            >
              <X aria-hidden />
            </button>
          </div>
        );
      })}
      <button
        type="button"
        onClick={() => onChange([...variables, { name: "", value: "", isSecret: false }])}
      >
        <Plus aria-hidden />
        Add a variable
      </button>
    </fieldset>
  );
}
