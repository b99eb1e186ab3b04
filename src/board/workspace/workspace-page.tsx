import "./workspace.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useMay } from "../api/session.js";
import { Loaded } from "../ui/loaded.js";
import { Page } from "../ui/page.js";
import { DropZone } from "./drop-zone.js";
import { Files } from "./files.js";
import { History } from "./history.js";
import { useLastOutcome, useShowOutcome } from "./last-outcome.js";
import { Outcome } from "./outcome.js";
import { useListing } from "./queries.js";

export default function WorkspacePage(): ReactNode {
  const listing = useListing();
  const outcome = useLastOutcome();
  const showOutcome = useShowOutcome();
  const compare = (
    <Link className="button" href="/workspace/compare">
      Compare revisions
    </Link>
  );
  return (
    <Page title="Workspace" actions={compare}>
      <div className="content">
        {useMay("write") && (
          <div className="stack">
            <DropZone />
            {outcome && listing.data && (
              <Outcome
                key={outcome.revision}
                outcome={outcome}
                listing={listing.data}
                onDismiss={() => showOutcome(null)}
              />
            )}
          </div>
        )}
        <Loaded query={listing}>{({ files }) => <Files files={files} />}</Loaded>
        <History />
      </div>
    </Page>
  );
}
