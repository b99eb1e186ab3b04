import "./shell.css";
import { type ReactNode, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { useLiveUpdates } from "../api/live-updates.js";
import { Boundary } from "../ui/boundary.js";
import { DialogHost } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";
import { Routes } from "./routes.js";
import { useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";

const UNDRAWN = new Error("This view could not be shown. If the server was upgraded, reloading mends it.");

function OfflineNotice(): ReactNode {
  if (useLiveUpdates()) return null;
  return (
    <p className="offline" role="status">
      The server does not answer. Reconnecting…
    </p>
  );
}

export function Shell(): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useShortcuts();
  // As after a page load, a new view starts at its top, and the keyboard starts in it.
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    main.current?.scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [path]);

  return (
    <DialogHost>
      <div className="shell">
        <a className="button skip-link" href="#view">
          Skip to the content
        </a>
        <Sidebar />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <main id="view" ref={main} tabIndex={0}>
          <Boundary resetOn={path} fallback={<Failure error={UNDRAWN} retry={() => location.reload()} />}>
            <Routes />
          </Boundary>
        </main>
        <OfflineNotice />
      </div>
    </DialogHost>
  );
}
