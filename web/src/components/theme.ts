import { useSyncExternalStore } from "react";

const KEY = "heliostat-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<() => void>();

const current = () => localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");

function apply() {
  document.documentElement.dataset.theme = current();
  for (const listener of listeners) listener();
}

export function applyStoredTheme() {
  apply();
  system.addEventListener("change", apply);
  addEventListener("storage", apply);
}

/** Choosing the system's own theme goes back to following it. */
export function toggleTheme() {
  const wantsDark = current() !== "dark";
  if (wantsDark === system.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, wantsDark ? "dark" : "light");
  apply();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useTheme = () => useSyncExternalStore(subscribe, current);
