import type { ListedSpecification } from "../api/queries.js";
import { useMay } from "../api/session.js";
import type { Ticket } from "../api/types.js";
import { isEditable } from "../specification/plan-state.js";

type Rights = Record<"edit" | "replan" | "cancel" | "reopen", boolean>;

/** What the server would let this person do with the ticket as it stands. `replan` covers its steps. */
export function useRights({ status }: Ticket, specification: ListedSpecification | undefined): Rights {
  const mayWrite = useMay("write");
  const isCi = useMay("ci");
  const isAdmin = useMay("admin");
  const may = mayWrite && specification !== undefined && isEditable(specification);
  const isUnclaimed = status === "pending" || status === "ready";
  const edit = may && (isUnclaimed || (status === "active" && isAdmin));
  return {
    edit,
    replan: may && isUnclaimed,
    cancel: edit || (may && status === "merging" && isCi),
    reopen: may && (status === "done" || status === "cancelled" || status === "merging"),
  };
}

export interface TicketProps {
  ticket: Ticket;
  may: Rights;
}
