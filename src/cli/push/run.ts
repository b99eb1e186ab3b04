import { LIMITS, MIB } from "../../base/limits.js";
import { counted, someOf } from "../../base/text.js";
import { formatResult } from "../../diff/format/index.js";
import type { Proposed } from "../../domain/documents/propose.js";
import type { ContractReport } from "../../domain/tickets/contract-report.js";
import type { Committed } from "../../domain/workspace/revisions.js";
import { asProject } from "../find-server.js";
import type { Outcome } from "../output.js";
import { sizeOf, withProgress } from "../progress.js";
import { collectFiles } from "./collect-files.js";

export interface PushFlags {
  ticket?: string;
  session?: string;
  baseRevision?: number;
  root?: string;
}

export async function push(paths: string[], { ticket, session, baseRevision, root }: PushFlags): Promise<Outcome> {
  const server = asProject();
  return withProgress("Reading", async (report) => {
    const { files, skipped, missing } = await collectFiles(paths, root);
    const body = JSON.stringify({ files, ticketId: ticket, sessionId: session, baseRevision });
    const bytes = Buffer.byteLength(body);
    if (bytes > LIMITS.uploadBytes) {
      throw new Error(
        `One push takes at most ${LIMITS.uploadBytes / MIB} MiB, and this has ${sizeOf(bytes)}. Push it in parts.`,
      );
    }
    report(`Uploading and checking ${counted(files.length, "file")}, ${sizeOf(bytes)}`);
    const answer = await server.read<Committed | Proposed>(
      await server.send("POST", "/api/v1/workspace/revisions", { body }),
    );

    const sent = files.map(({ path }) => path);
    const reports = "changed" in answer ? [] : [answer.report ?? [], answer.otherReports].flat();
    const lines = [
      ...("changed" in answer ? revisionLines(answer, sent) : proposalLines(answer, sent, reports)),
      ...(missing.length > 0 ? [`Referenced, but not found: ${someOf(missing)}`] : []),
      ...(skipped.length > 0 ? [`Passed over, as neither OpenAPI nor JSON Schema: ${someOf(skipped)}`] : []),
    ];
    const failed = reports.some(({ needsApproval }) => needsApproval);
    return { data: { ...answer, files: sent, missing, skipped }, lines, failed };
  });
}

export function revisionLines({ revision, changed }: Committed, sent: string[]): string[] {
  if (changed.length === 0) return [`Nothing has changed: revision ${revision} already holds ${someOf(sent)}.`];
  return [`Made revision ${revision}, which changes ${counted(changed.length, "file")}: ${someOf(changed)}`];
}

function proposalLines({ message }: Proposed, sent: string[], reports: ContractReport[]): string[] {
  const comparisons = reports.flatMap((report) => [
    `${report.path}, against revision ${report.comparedWith}:`,
    ...formatResult(report).split("\n"),
  ]);
  return [`Proposed ${counted(sent.length, "file")}: ${someOf(sent)}`, "", ...comparisons, message];
}
