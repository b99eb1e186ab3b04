import { z } from "zod";
import { documentText, id, paging, path, revision, text, title, wholeNumber } from "../../base/fields.js";
import { approveProposal, declineProposal, waitingProposals } from "../../domain/contracts/approvals.js";
import { guard, unguard } from "../../domain/contracts/guards.js";
import { acknowledgeBreak } from "../../domain/contracts/land.js";
import { listApprovals } from "../../domain/contracts/standing-approvals.js";
import { listFiles } from "../../domain/documents/list-files.js";
import { withdrawProposal } from "../../domain/documents/propose.js";
import { readDocument } from "../../domain/documents/read-file.js";
import { revert, uploadFile } from "../../domain/documents/upload.js";
import { history, prune } from "../../domain/workspace/revisions.js";
import { type Call, reading, writing } from "../call.js";
import { defineAction, defineOperations, narrowed } from "../core/define-tool.js";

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
    "The project's stored API documents. put (path, content) makes a revision; with the ticketId and sessionId of a " +
    "ticket that you hold it is a proposal instead, which lands with the ticket. get (path; pointer reads one part; " +
    "ticketId reads its proposal), list, history, delete, revert (back to revision, path optional), proposals (those that " +
    "wait for approval). Admins: approve and decline (ticketId, reason), acknowledge (revision), unguard (path), prune. " +
    "Send a large file with `specyard push`.",
  selector: "operation",
  shortened: { branch: false, repository: false },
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
    proposals: defineAction({
      role: "read",
      input: z.object({ ticketId: id.optional(), ...paging() }),
      page: "items",
      run: (args, { tenant }: Call) => waitingProposals(tenant, args),
    }),
    withdraw: defineAction({
      role: "write",
      input: z.object({ ticketId: id, sessionId: id.optional() }),
      run: writing(withdrawProposal),
    }),
    approvals: defineAction({
      role: "read",
      input: z.object({ ticketId: id.optional(), branch: title.optional(), repository: title.optional() }),
      run: reading(listApprovals),
    }),
    revert: defineAction({
      role: "write",
      input: z.object({ revision, path: path.optional(), ...proposalFields }),
      example: { revision: 3, path: "openapi.yaml" },
      run: writing(revert),
    }),
    approve: defineAction({
      role: "admin",
      input: z.object({ ticketId: id, reason: text, digest: id.optional() }),
      example: { ticketId: "#7", reason: "No client reads this field." },
      run: writing(approveProposal),
    }),
    decline: defineAction({
      role: "admin",
      input: z.object({ ticketId: id, reason: text, digest: id.optional() }),
      example: { ticketId: "#7", reason: "The mobile app reads this field." },
      run: writing(declineProposal),
    }),
    acknowledge: defineAction({
      role: "admin",
      input: z.object({ revision }),
      run: writing((tx, args) => acknowledgeBreak(tx, args.revision)),
    }),
    guard: defineAction({
      role: "ci",
      input: z.object({ path }),
      run: writing((tx, args) => guard(tx, args.path)),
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

export const workspaceForWorkers = narrowed(workspace, {
  description: "Read an API document (get), or propose a new version for your ticket (put), as howToPropose shows.",
  operations: ["put", "get", "withdraw"],
  hidden: ["revision"],
});
