import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { callTool } from "../api/request.js";
import type { DependencyTree, Page, TicketWith } from "../api/types.js";
import { LARGEST_PAGE, readPages } from "../api/use-tool.js";

/** Past this a layout takes too long, and its result cannot be read. */
export const MOST_NODES = 400;

const FIELDS = ["ticketNumber", "title", "status", "dependsOn"] as const;

export type GraphTicket = TicketWith<typeof FIELDS>;

/** What to draw: a ticket's surroundings, an epic, or else the whole specification. */
export interface Scope {
  specificationId: string;
  epicId?: string;
  around?: string;
}

async function ticketsIn({ around, ...parents }: Scope): Promise<{ tickets: GraphTicket[]; isCut: boolean }> {
  if (around === undefined) {
    const pages = await readPages<Page<GraphTicket>>(
      "list",
      { type: "tickets", ...parents, fields: FIELDS },
      MOST_NODES,
    );
    return { tickets: pages.flatMap(({ items }) => items), isCut: pages.at(-1)?.nextOffset !== undefined };
  }
  const args = { specificationId: parents.specificationId, ticketId: `#${around}`, depth: 3, limit: LARGEST_PAGE };
  const { tickets, nextOffset } = await callTool<DependencyTree>("get_dependency_tree", args);
  return { tickets, isCut: nextOffset !== undefined };
}

export function useScope(scope: Scope): UseQueryResult<{ tickets: GraphTicket[]; isCut: boolean }> {
  return useQuery({ queryKey: ["graph", scope], queryFn: () => ticketsIn(scope) });
}
