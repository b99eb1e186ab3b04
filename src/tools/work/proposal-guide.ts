import type { Claimed } from "../../domain/work/claim-ticket.js";
import type { Call } from "../call.js";

export interface ProposalGuide {
  path: string;
  read: string;
  smallFile: string;
  largeFile?: string;
  largeFileInPowerShell?: string;
}

/** In Windows PowerShell, `curl` is another command, and `curl.exe` exists only on Windows. */
const POWERSHELL_CURL = "& (Get-Command curl -CommandType Application)[0]";

const forShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
/** PowerShell also ends a quotation at a typographic quote. */
const forPowerShell = (text: string): string => `'${text.replace(/['\u2018-\u201B]/g, "$&$&")}'`;

function uploadCommand(curl: string, token: string, [file, url]: string[]): string {
  return `${curl} -sS --fail-with-body -X PUT -H "Authorization: Bearer ${token}" --data-binary ${file} ${url}`;
}

/** For each document that the ticket changes, the very call that sends the new version. */
export function proposalGuides({ ticket, sessionId }: Claimed, { tenant, publicUrl }: Call): ProposalGuide[] {
  // What a client got by OAuth is kept from its agent, and works only on /mcp.
  const hasToken = tenant.caller.credential?.kind !== "client";
  return ticket.contracts
    .filter(({ role }) => role === "changes")
    .map(({ path }) => {
      const put = { operation: "put", path, content: "<the whole new document>", ticketId: ticket.id, sessionId };
      const route = path.split("/").map(encodeURIComponent).join("/");
      const url = `${publicUrl}/api/v1/workspace/files/${route}?ticketId=${ticket.id}&sessionId=${sessionId}`;
      const operands = [`@./${path}`, url];
      return {
        path,
        read: `workspace(${JSON.stringify({ operation: "get", path, ticketId: ticket.id })})`,
        smallFile: `Before you complete the ticket, call workspace(${JSON.stringify(put)})`,
        ...(hasToken && {
          largeFile: `Or, with your MCP token in SPECYARD_TOKEN, run: ${uploadCommand("curl", "$SPECYARD_TOKEN", operands.map(forShell))}`,
          largeFileInPowerShell: uploadCommand(POWERSHELL_CURL, "$env:SPECYARD_TOKEN", operands.map(forPowerShell)),
        }),
      };
    });
}
