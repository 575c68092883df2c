// Goes before the scripts of Ray's dashboard. In a sandbox, touching storage or cookies throws.
for (const name of ["localStorage", "sessionStorage"]) {
  const items = new Map();
  const storage = {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, String(value)),
    removeItem: (key) => items.delete(key),
  };
  Object.defineProperty(window, name, { value: storage });
}
Object.defineProperty(document, "cookie", { get: () => "", set() {} });

// The console keeps the dashboard's page in its own address.
const report = () => parent.postMessage(location.hash.slice(1), "*");
addEventListener("popstate", report);
for (const name of ["pushState", "replaceState"]) {
  const original = history[name].bind(history);
  history[name] = (...values) => {
    original(...values);
    report();
  };
}
