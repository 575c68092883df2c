import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";

/** Text for a terminal or a file, with a button that copies it. */
export function Code({ text, label }: { text: string; label: string }) {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState("");
  const copy = async () => {
    // Over plain HTTP a page has no clipboard, and the user copies the selection.
    if (!isSecureContext) return getSelection()?.selectAllChildren(block.current!);
    await navigator.clipboard.writeText(text);
    setCopied(text);
  };
  return (
    <div className="code">
      <pre ref={block} role="group" aria-label={label} tabIndex={0}>
        {text}
      </pre>
      <button type="button" className="icon" onClick={() => void copy()} aria-label="Copy" title="Copy">
        {copied === text ? <Check aria-hidden /> : <Copy aria-hidden />}
      </button>
    </div>
  );
}
