/** A name for a new job, made from a folder's or an earlier job's. */
export function freshName(base: string): string {
  const stem = base
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^[^a-z]+/, "")
    .slice(0, 30)
    .replace(/-$/, "");
  return `${stem || "job"}-${Math.random().toString(36).slice(2, 7).padEnd(5, "0")}`;
}

export const NAME_PATTERN = "[a-z]([a-z0-9\\-]*[a-z0-9])?";
export const NAME_HINT = "Lower-case letters, digits and dashes.";
