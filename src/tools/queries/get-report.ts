import { z } from "zod";
import { id, paging } from "../../base/fields.js";
import type { Reader } from "../../domain/core/tenant.js";
import { activityReport } from "../../domain/reports/activity.js";
import { blockersReport } from "../../domain/reports/blockers.js";
import { implementationReport } from "../../domain/reports/implementation.js";
import type { ReportRequest } from "../../domain/reports/scope.js";
import { sessionsReport } from "../../domain/reports/sessions.js";
import { timeReport } from "../../domain/reports/time.js";
import { reading } from "../call.js";
import { defineAction, defineOperations } from "../core/define-tool.js";

const error = "must be a day or a time, as 2026-03-01 or 2026-03-01T09:00:00Z";
const moment = z.union([z.iso.date({ error }), z.iso.datetime({ offset: true, error })]).optional();

const input = z.object({
  scope: z.enum(["project", "specification", "epic"]).optional(),
  scopeId: id.optional(),
  since: moment.describe("ISO date or time"),
  until: moment,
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
    "implementation: counts, progress by epic, tickets a day. time: estimated against actual. blockers: root causes, " +
    "by how many tickets wait. sessions: who holds what (project scope only). activity: the event log, newest first.",
  selector: "type",
  operations: {
    implementation: report("epics", implementationReport),
    time: report("tickets", timeReport),
    blockers: report("items", blockersReport),
    sessions: report("workSessions", sessionsReport),
    activity: report("items", activityReport),
  },
});
