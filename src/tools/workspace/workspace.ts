import { z } from "zod";
import { documentText, id, paging, path, revision, text, wholeNumber } from "../../base/fields.js";
import { approveProposal, waitingProposals } from "../../domain/contracts/approve.js";
import { declineProposal } from "../../domain/contracts/decline.js";
import { unguard } from "../../domain/contracts/guards.js";
import { listFiles } from "../../domain/documents/list-files.js";
import { readDocument } from "../../domain/documents/read-file.js";
import { uploadFile } from "../../domain/documents/upload.js";
import { history, prune } from "../../domain/workspace/revisions.js";
import { type Call, reading, writing } from "../call.js";
import { defineAction, defineOperations } from "../core/define-tool.js";

const proposalFields = {
  ticketId: id.optional(),
  sessionId: id.optional(),
  baseRevision: wholeNumber.optional(),
};

const pointer = z
  .string()
  .max(2000)
  .regex(/^#?\//, "must be a JSON Pointer, as /paths/~1pets")
  .describe("JSON Pointer");

export const workspace = defineOperations({
  name: "workspace",
  description:
    "The project's stored OpenAPI and JSON Schema documents. put (path, content) makes a revision; with the ticketId and " +
    "sessionId of a ticket that you hold it is a proposal instead, answered with a report and landed at completion. " +
    "get (path; pointer reads one part; ticketId reads its proposal), list, history, delete, proposals (those that wait " +
    "for approval). Only admin tokens have approve and decline (ticketId, reason), unguard (path) and prune (keep). " +
    "Send a large file with `specyard push`, or by PUT to /api/v1/workspace/files/<path>.",
  selector: "operation",
  operations: {
    put: defineAction({
      role: "write",
      input: z.object({ path, content: documentText, ...proposalFields }),
      example: { path: "openapi.yaml", content: "openapi: 3.1.0\n…" },
      rest: "Call specdiff_compare with beforePath, afterPath and afterTicketId.",
      run: (args, { tenant }: Call) => uploadFile(tenant, args),
    }),
    get: defineAction({
      role: "read",
      input: z.object({ path, revision: revision.optional(), pointer: pointer.optional(), ticketId: id.optional() }),
      example: { path: "openapi.yaml", pointer: "/paths/~1pets" },
      run: (args, { tenant }: Call) => readDocument(tenant, args),
    }),
    list: defineAction({
      role: "read",
      input: z.object({ revision: revision.optional(), ...paging() }),
      page: "items",
      run: reading(listFiles),
    }),
    history: defineAction({
      role: "read",
      input: z.object({ path: path.optional(), ...paging() }),
      page: "items",
      run: reading(history),
    }),
    delete: defineAction({
      role: "write",
      input: z.object({ path, ...proposalFields }),
      destructive: true,
      run: (args, { tenant }: Call) => uploadFile(tenant, args),
    }),
    proposals: defineAction({ role: "read", input: z.object(paging()), page: "items", run: reading(waitingProposals) }),
    approve: defineAction({
      role: "admin",
      input: z.object({ ticketId: id, reason: text, digest: id.optional() }),
      example: { ticketId: "#7", reason: "No client reads this field." },
      run: writing(approveProposal),
    }),
    decline: defineAction({
      role: "admin",
      input: z.object({ ticketId: id, reason: text }),
      example: { ticketId: "#7", reason: "The mobile app reads this field." },
      run: writing(declineProposal),
    }),
    unguard: defineAction({
      role: "admin",
      input: z.object({ path }),
      run: writing((tx, args) => unguard(tx, args.path)),
    }),
    prune: defineAction({
      role: "admin",
      input: z.object({ keep: revision.default(100).describe("Revisions to keep") }),
      destructive: true,
      run: writing((tx, args) => prune(tx, args.keep)),
    }),
  },
});
