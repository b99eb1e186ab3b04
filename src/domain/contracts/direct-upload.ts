import type { InspectedFile } from "../../comparison/worker/tasks.js";
import type { Writer } from "../core/tenant.js";
import type { FileEntry } from "../workspace/files.js";
import { breakingChange } from "./breaking-change.js";
import { judgeChanges } from "./judge-changes.js";

/** An upload or a deletion that comes with no ticket meets the same gate, unless it is an admin's. */
export async function refuseBreakingUpload(tx: Writer, changes: FileEntry[], fresh: InspectedFile[]): Promise<void> {
  if (!tx.settings.contractGate || tx.caller.role === "admin") return;
  const refused = (await judgeChanges(tx, { changes, fresh })).filter(({ fingerprints }) => fingerprints.length > 0);
  if (refused.length === 0) return;
  throw breakingChange(
    refused,
    "A ticket has named this document, so it is guarded, and nothing was stored. Make the change compatible, " +
      "or send it with the ticketId of a ticket that you hold, so that an admin can approve it.",
  );
}
