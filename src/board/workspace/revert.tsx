import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Uploaded } from "../api/types.js";
import { ActionDialog, DialogButton, useSubject } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { ShortList } from "../ui/short-list.js";
import { useShowOutcome } from "./last-outcome.js";
import { type Listing, readListing, useListing } from "./queries.js";
import { RevertVerdict } from "./verdict.js";

interface Target {
  to: number;
  /** Without it, the whole workspace. */
  path?: string;
}

/** The files whose versions differ, and what going back does to each. */
function effectsOf(now: Listing, then: Listing): { path: string; effect: "deleted" | "restored" | "put back" }[] {
  const versions = ({ files }: Listing) => new Map(files.map(({ path, revision }) => [path, revision]));
  const is = versions(now);
  const was = versions(then);
  return [...new Set([...is.keys(), ...was.keys()])]
    .filter((path) => is.get(path) !== was.get(path))
    .sort()
    .map((path) => ({ path, effect: !was.has(path) ? "deleted" : is.has(path) ? "put back" : "restored" }));
}

function RevertDialog({ to, path, listing }: Target & { listing: Listing }): ReactNode {
  const [now, refresh] = useSubject(listing, readListing);
  const args = { operation: "revert", revision: to, path, baseRevision: now.revision };
  return (
    <ActionDialog
      title={`Revert ${path ? "this file" : "the workspace"} to revision ${to}?`}
      submit="Revert"
      run={() => callTool<Uploaded>("workspace", args)}
      refresh={refresh}
      onDone={useShowOutcome()}
    >
      <p className="muted">This makes a new revision, so nothing is lost.</p>
      <Loaded query={useListing(to)}>
        {(then) => (
          <ShortList>
            {effectsOf(now, then)
              .filter((each) => path === undefined || each.path === path)
              .map((each) => (
                <li key={each.path} className="row top">
                  <span className="grow">{each.path}</span>
                  <Badge tone={each.effect === "deleted" ? "danger" : "neutral"}>{each.effect}</Badge>
                </li>
              ))}
          </ShortList>
        )}
      </Loaded>
      {path === undefined && <RevertVerdict from={now.revision} to={to} />}
    </ActionDialog>
  );
}

export function RevertButton({
  label = "Revert…",
  look,
  ...target
}: Target & { label?: string; look?: "quiet" }): ReactNode {
  const listing = useListing().data;
  if (!useMay("write") || !listing) return null;
  return (
    <DialogButton look={look} dialog={<RevertDialog {...target} listing={listing} />}>
      {label}
    </DialogButton>
  );
}
