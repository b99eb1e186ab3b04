import type { Claimed } from "../../domain/work/claim-ticket.js";

export interface ProposalGuide {
  path: string;
  read: string;
  smallFile: string;
  largeFile: string;
}

const forShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** For each document that the ticket changes, the very call that sends the new version. */
export function proposalGuides({ ticket, sessionId }: Claimed, publicUrl: string): ProposalGuide[] {
  return ticket.contracts
    .filter(({ role }) => role === "changes")
    .map(({ path }) => {
      const put = { operation: "put", path, content: "<the whole new document>", ticketId: ticket.id, sessionId };
      const route = path.split("/").map(encodeURIComponent).join("/");
      const url = `${publicUrl}/api/v1/workspace/files/${route}?ticketId=${ticket.id}&sessionId=${sessionId}`;
      return {
        path,
        read: `workspace(${JSON.stringify({ operation: "get", path, ticketId: ticket.id })})`,
        smallFile: `Before you complete the ticket, call workspace(${JSON.stringify(put)})`,
        largeFile:
          "Or, with your MCP token in SPECYARD_TOKEN, run: curl -sS --fail-with-body -X PUT " +
          `-H "Authorization: Bearer $SPECYARD_TOKEN" --data-binary ${forShell(`@./${path}`)} ${forShell(url)}`,
      };
    });
}
