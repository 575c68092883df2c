import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client";
import { App } from "./App";
import { applyStoredTheme } from "./components/theme";
import { finishLogin } from "./screens/login/finishLogin";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/screens.css";
import "./styles/logs.css";

applyStoredTheme();
// Opening the printed address in a tab that shows the console changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#key=") && location.reload());
const refusal = await finishLogin();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App refusal={refusal} />
    </QueryClientProvider>
  </StrictMode>,
);
