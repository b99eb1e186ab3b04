import { z } from "zod";
import { id, moment, paging } from "../../base/fields.js";
import type { Reader } from "../../domain/core/tenant.js";
import { activityReport } from "../../domain/reports/activity.js";
import { attentionReport } from "../../domain/reports/attention.js";
import { blockersReport } from "../../domain/reports/blockers.js";
import { implementationReport } from "../../domain/reports/implementation.js";
import type { ReportRequest } from "../../domain/reports/scope.js";
import { sessionsReport } from "../../domain/reports/sessions.js";
import { timeReport } from "../../domain/reports/time.js";
import type { Call } from "../call.js";
import { reading } from "../call.js";
import { defineAction, defineOperations } from "../core/define-tool.js";

const input = z.object({
  scope: z.enum(["project", "specification", "epic"]).optional(),
  scopeId: id.optional(),
  since: moment.optional().describe("ISO date or time"),
  until: moment.optional(),
  ...paging(),
});

function report(page: string, make: (tx: Reader, request: ReportRequest) => Promise<object>) {
  return defineAction({
    role: "read",
    input,
    example: { scope: "project", scopeId: "prj_…" },
    page,
    run: reading(make),
  });
}

export const getReport = defineOperations({
  name: "get_report",
  description:
    "attention: what needs a person. implementation: counts, progress by epic, tickets a day. time: estimated against actual. blockers: root causes, " +
    "by how many tickets wait. sessions: who holds what. activity: the event log, newest first.",
  selector: "type",
  operations: {
    implementation: report("epics", implementationReport),
    time: report("tickets", timeReport),
    blockers: report("items", blockersReport),
    sessions: report("workSessions", sessionsReport),
    activity: defineAction({
      role: "read",
      input: input.extend({ ticketId: id.optional() }),
      page: "items",
      run: reading(activityReport),
    }),
    attention: defineAction({
      role: "read",
      input,
      page: "items",
      run: (args, { tenant, publicUrl }: Call) => attentionReport(tenant, args, publicUrl),
    }),
  },
});
