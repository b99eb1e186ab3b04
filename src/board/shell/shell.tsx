import "./shell.css";
import { type ReactNode, useRef } from "react";
import { useLocation } from "wouter";
import { useLiveUpdates, useLogPosition } from "../api/live/use-live-updates.js";
import { Boundary } from "../ui/boundary.js";
import { DialogHost } from "../ui/dialog.js";
import { Failure, Loaded } from "../ui/loaded.js";
import { usePlaces } from "../ui/places.js";
import { Routes } from "./routes.js";
import { useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";

const UNDRAWN = new Error("This view could not be shown. If the server was upgraded, reloading mends it.");

function OfflineNotice({ logPosition }: { logPosition: number }): ReactNode {
  if (useLiveUpdates(logPosition)) return null;
  return (
    <p className="offline" role="status">
      The server does not answer. Reconnecting…
    </p>
  );
}

function Frame({ logPosition }: { logPosition: number }): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useShortcuts();
  usePlaces(main);
  return (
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
      <OfflineNotice logPosition={logPosition} />
    </div>
  );
}

export function Shell(): ReactNode {
  return (
    <DialogHost>
      <Loaded query={useLogPosition()}>{(logPosition) => <Frame logPosition={logPosition} />}</Loaded>
    </DialogHost>
  );
}
