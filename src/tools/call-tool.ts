import { Refusal } from "../base/errors.js";
import { quoted } from "../base/text.js";
import type { Caller } from "../domain/core/caller.js";
import { idempotencyOf } from "../domain/core/idempotency.js";
import { type Services, Tenant } from "../domain/core/tenant.js";
import { workspaceComparer } from "../domain/documents/compare-documents.js";
import { readArguments } from "./core/read-arguments.js";
import { type Reply, runAction } from "./core/run-action.js";
import { ReadAhead } from "./read-ahead.js";
import { TOOLS_BY_NAME } from "./registry.js";
import { confineToSession } from "./session-token.js";

export interface ToolCall {
  caller: Caller;
  name: string;
  arguments: unknown;
  publicUrl: string;
  signal: AbortSignal;
  brief?: boolean;
}

/** The one way in, for every door. Expected failures are thrown as a `Refusal`. */
export async function callTool(services: Services, call: ToolCall): Promise<Reply> {
  const { caller, name, publicUrl, signal, brief } = call;
  const tool = TOOLS_BY_NAME.get(name);
  if (!tool) {
    throw new Refusal(
      "not_found",
      `There is no tool ${quoted(name)}. Call one of: ${[...TOOLS_BY_NAME.keys()].join(", ")}.`,
    );
  }
  const sent = call.arguments;
  const read = sent instanceof ReadAhead ? sent.intakeFor(tool) : readArguments(tool, sent, caller.role);
  const intake = caller.session ? confineToSession(name, read, caller.session) : read;
  const tenant = new Tenant(services, caller, intake.idempotency && idempotencyOf(caller, name, intake.idempotency));
  return runAction(intake, { tenant, comparer: workspaceComparer(tenant), publicUrl, signal, brief });
}
