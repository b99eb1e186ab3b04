import type { UseQueryResult } from "@tanstack/react-query";
import { callTool } from "../api/request.js";
import type { Page, WaitingProposal } from "../api/types.js";
import { useTool } from "../api/use-tool.js";

export type Standing = "waiting" | "approved" | "declined";

/** Undefined where it breaks nothing that the gate guards, or will never land. */
export function standingOf({ ticket, declined, reports }: WaitingProposal): Standing | undefined {
  if (ticket.status === "cancelled") return undefined;
  if (reports.some(({ needsApproval }) => needsApproval)) return declined ? "declined" : "waiting";
  return reports.some(({ approval }) => approval) ? "approved" : undefined;
}

/** A page with the ticket's one proposal, or with none. */
export function useProposalOf(ticketId: string): UseQueryResult<Page<WaitingProposal>> {
  return useTool("workspace", { operation: "proposals", ticketId });
}

/** Undefined once there is nothing to decide. */
export async function readProposal(ticketId: string): Promise<WaitingProposal | undefined> {
  const { items } = await callTool<Page<WaitingProposal>>("workspace", { operation: "proposals", ticketId });
  return items.find(standingOf);
}
