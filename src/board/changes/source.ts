import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { callTool } from "../api/request.js";
import type { ShownChange } from "../api/types.js";

/** What was compared. With a ticket, the later side is its proposal, laid over the revision `to`. */
export interface Sides {
  from: number;
  to: number;
  ticket?: number;
}

/** A file as it stood at a revision, or as a ticket proposes it. */
export interface Version {
  path: string;
  revision?: number;
  ticket?: number;
}

/** Revision 0, the empty workspace, can only be asked for by leaving it out. */
export function compareArguments({ from, to, ticket }: Sides): object {
  return { beforeRevision: from || undefined, afterRevision: to || undefined, afterTicketId: ticket && `#${ticket}` };
}

/** The file in which a change stands. */
export function versionOf(change: ShownChange, document: string, { from, to, ticket }: Sides): Version {
  const path = change.file ?? change.document ?? document;
  return change.side === "before" ? { path, revision: from } : { path, revision: to || undefined, ticket };
}

export function useSourceLines({ path, revision, ticket }: Version): UseQueryResult<string[]> {
  const args = { operation: "get", path, revision, ticketId: ticket && `#${ticket}` };
  return useQuery({
    queryKey: ["workspace", args],
    queryFn: async ({ signal }) => {
      const { content } = await callTool<{ content: string }>("workspace", args, signal);
      return content.replace(/^\uFEFF|\r?\n$/g, "").split(/\r\n?|\n/);
    },
    ...(revision !== undefined && ticket === undefined && { staleTime: "static" }),
  });
}
