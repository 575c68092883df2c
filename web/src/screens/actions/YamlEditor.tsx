import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { post } from "../../api/client";
import type { ActionResult, Finding } from "../../api/types";
import { useSettled } from "../../components/Fields";
import { ErrorText } from "../../components/Placeholders";

const COLORS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--busy)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

// When Chrome itself types over a selection, it adds inline styles, which the page's policy refuses.
const TYPING_OVER = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data }, view) => {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

const TONES = { error: "bad", warning: "warn", note: "plain" } as const;

const textOf = ({ path, message, fix }: Finding) =>
  `${path ? `${path}: ` : ""}${message}${fix ? `; ${fix}` : ""}`;

function rangeOf(view: EditorView, finding: Finding) {
  const line = view.state.doc.line(Math.min(finding.line, view.state.doc.lines));
  return { from: Math.min(line.from + finding.column - 1, line.to), to: line.to };
}

/** What `helio lint` finds in the text, once the user pauses. */
function useFindings(text: string) {
  const manifest = useSettled(text, 300);
  const lint = useQuery({
    queryKey: ["/commands", "lint", manifest],
    queryFn: async () => {
      const { output = "" } = await post<ActionResult>("/actions/lint", { manifest });
      return (JSON.parse(output) as { findings: Finding[] }).findings;
    },
    enabled: manifest.trim() !== "",
    staleTime: Infinity,
    gcTime: 0,
  });
  return { findings: manifest === text ? lint.data : undefined, error: lint.error };
}

export function YamlEditor({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const { findings, error } = useFindings(text);
  const report = useEffectEvent(onChange);
  useEffect(() => {
    const view = (editor.current = new EditorView({
      parent: holder.current!,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        yaml(),
        TYPING_OVER,
        syntaxHighlighting(COLORS),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.cspNonce.of(document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": "Manifest", tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && report(update.state.doc.toString())),
      ],
    }));
    return () => view.destroy();
  }, []);
  useEffect(() => {
    const view = editor.current!;
    if (view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
  useEffect(() => {
    const view = editor.current!;
    const marks = findings?.map((finding) => ({
      ...rangeOf(view, finding),
      severity: finding.severity === "note" ? ("info" as const) : finding.severity,
      message: textOf(finding),
    }));
    if (marks) view.dispatch(setDiagnostics(view.state, marks));
  }, [findings]);
  const goTo = (finding: Finding) => {
    const view = editor.current!;
    view.dispatch({ selection: { anchor: rangeOf(view, finding).from }, scrollIntoView: true });
    view.focus();
  };
  return (
    <div className="editor">
      <div ref={holder} />
      <ErrorText error={error} />
      <ul className="findings" aria-label="Findings" aria-live="polite">
        {findings?.length === 0 && <li className="muted">helio lint finds nothing wrong.</li>}
        {findings?.slice(0, 100).map((finding, index) => (
          <li key={index}>
            <button type="button" onClick={() => goTo(finding)}>
              Line {finding.line}
            </button>
            <span className={`badge ${TONES[finding.severity]}`}>{finding.severity}</span>
            <span>{textOf(finding)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
