import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import type { Dossier } from "../api/types.js";
import { readPages } from "../api/use-tool.js";
import { ActionDialog, useSubject } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { counted } from "../words.js";
import { isInReview } from "./plan-state.js";
import { Dropped, Evidence } from "./review-evidence.js";

async function readReview(specificationId: string): Promise<Dossier | undefined> {
  const pages = await readPages<Dossier>("review_specification", { action: "show", specificationId });
  const [first] = pages;
  if (!first || !isInReview(first.specification)) return undefined;
  return { ...first, tickets: pages.flatMap(({ tickets }) => tickets) };
}

function notAmong<Item>(seen: Item[], all: Item[]): Item[] {
  const known = new Set(seen.map((item) => JSON.stringify(item)));
  return all.filter((item) => !known.has(JSON.stringify(item)));
}

/** It approves the work as it was on the screen. After a refusal it shows what was not. */
export function ApproveReviewDialog({ opened }: { opened: Dossier }): ReactNode {
  const specificationId = opened.specification.id;
  const [dossier, refresh] = useSubject(opened, () => readReview(specificationId));
  const { digest, specification, dropped, droppedTotal = dropped.length } = dossier;
  const approve = (typed: Typed): Promise<unknown> =>
    callTool("review_specification", { action: "approve", specificationId, digest, notes: typed("notes") });
  return (
    <ActionDialog title="Approve this review?" submit="Approve" run={approve} refresh={refresh}>
      <p>
        {counted(specification.completedTicketCount, "ticket")} done
        {droppedTotal > 0 && `, and ${counted(droppedTotal, "thing")} dropped`}.
      </p>
      <TextArea name="notes" label="Notes" hint="Optional. They go to the activity log." rows={2} />
      {digest !== opened.digest && (
        <>
          <strong>What you have not seen</strong>
          <Dropped dropped={notAmong(opened.dropped, dropped)} />
          <Evidence tickets={notAmong(opened.tickets, dossier.tickets)} />
        </>
      )}
    </ActionDialog>
  );
}
