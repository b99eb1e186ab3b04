import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache } from "./api/cache.js";
import { App } from "./app.js";
import { offerFullText } from "./shell/full-text.js";
import { applyTheme, savedTheme } from "./shell/theme.js";

const container = document.getElementById("board");
if (!container) throw new Error("index.html has no #board");

applyTheme(savedTheme());
addEventListener("mouseover", offerFullText);
createRoot(container).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
