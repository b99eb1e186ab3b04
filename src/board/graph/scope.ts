import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { DependencyTree, TreeTicket } from "../api/types.js";
import { readPages } from "../api/use-tool.js";

/** Past this a layout takes too long, and its result cannot be read. */
export const MOST_NODES = 400;
const STEPS_AROUND = 3;

/** What to draw: a ticket's surroundings, an epic, or else the whole specification. */
interface Scope {
  specificationId: string;
  epicId?: string;
  around?: string;
}

/** It is drawn only because a ticket of the scope waits for it or holds it up. */
export const isOutside = ({ specificationId, epicId }: TreeTicket): boolean => Boolean(specificationId ?? epicId);

async function ticketsIn({
  specificationId,
  epicId,
  around,
}: Scope): Promise<{ tickets: TreeTicket[]; isCut: boolean }> {
  const part = around === undefined ? { epicId } : { ticketId: `#${around}`, depth: STEPS_AROUND };
  const pages = await readPages<DependencyTree>("get_dependency_tree", { specificationId, ...part }, MOST_NODES);
  return { tickets: pages.flatMap(({ tickets }) => tickets), isCut: pages.at(-1)?.nextOffset !== undefined };
}

export function useScope(scope: Scope): UseQueryResult<{ tickets: TreeTicket[]; isCut: boolean }> {
  return useQuery({ queryKey: ["graph", scope], queryFn: () => ticketsIn(scope) });
}
