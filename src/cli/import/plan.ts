// A plan file, held to every rule that the server would hold its parts to, before any of it is sent.

import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { text, title } from "../../base/fields.js";
import { LIMITS, MIB } from "../../base/limits.js";
import { quoted, someOf } from "../../base/text.js";
import { findCycle } from "../../domain/graph/graph.js";
import { importedTicketInput } from "../../domain/tickets/imported-input.js";
import { toContracts } from "../../domain/tickets/parts.js";
import { jsonSchemaOf } from "../../tools/core/json-schema.js";
import { wordIssue } from "../../tools/core/malformed.js";
import { repair } from "../../tools/core/repair.js";
import { specificationFields } from "../../tools/planning/specification-fields.js";
import { inWords } from "./records.js";

/** Leaves room for what else a call holds. */
const LARGEST_ENTRY = LIMITS.callBytes - MIB;

const ticket = importedTicketInput.omit({ blueprintIds: true });
const epic = z.object({ title, description: text.optional(), tickets: z.array(ticket).default([]) });
const planFile = z.object({ title, ...specificationFields, epics: z.array(epic).min(1) });

export type Plan = z.output<typeof planFile>;
export type PlannedTicket = z.output<typeof ticket>;

export function ticketsOf({ epics }: Plan): PlannedTicket[] {
  return epics.flatMap(({ tickets }) => tickets);
}

export function bytesOf(value: object): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** `type` is passed over, so that an `import_plan` operation is a plan file too. */
export function readPlan({ type: _, ...document }: Record<string, unknown>, notes: string[]): Plan {
  const { value, unknown } = repair(document, jsonSchemaOf(planFile), Number.POSITIVE_INFINITY);
  const parsed = planFile.safeParse(value, { error: wordIssue });
  // At the top may stand a holder of YAML anchors, or an editor's $schema. Further in, it is a slip of the pen.
  const slip = unknown.find(({ name }) => !Object.hasOwn(document, name));
  if (slip) {
    const advice = slip.name.includes(" ")
      ? 'Put quotes around a text that holds ": ".'
      : `Use: ${slip.valid.join(", ")}.`;
    throw new Error(`${slip.name} is no field of a plan. ${advice}`);
  }
  if (!parsed.success) throw new Error(inWords(parsed.error));
  if (unknown.length > 0) notes.push(`Fields that a plan does not have: ${someOf(unknown.map(({ name }) => name))}.`);
  checkSize(parsed.data);
  checkTickets(parsed.data);
  return parsed.data;
}

function checkSize(plan: Plan): void {
  const tickets = ticketsOf(plan);
  const dependencies = tickets.reduce((sum, { dependsOn = [] }) => sum + dependsOn.length, 0);
  const sizes = [
    ["tickets", tickets.length, LIMITS.ticketsPerSpecification],
    ["dependencies", dependencies, LIMITS.dependenciesPerSpecification],
  ] as const;
  for (const [what, count, limit] of sizes) {
    if (count > limit)
      throw new Error(`A specification holds at most ${limit} ${what}, and this has ${count}. Split it.`);
  }
}

function checkTickets({ epics }: Plan): void {
  const placed = epics.flatMap(({ tickets }, e) =>
    tickets.map((each, t) => [`epics[${e}].tickets[${t}]`, each] as const),
  );
  const graph = new Map<string, string[]>();
  for (const [place, each] of placed) {
    const { key, dependsOn = [], contracts = [] } = each;
    if (key !== undefined && graph.has(key)) throw new Error(`${place}: the key ${quoted(key)} is used twice.`);
    if (key !== undefined) graph.set(key, dependsOn);
    if (bytesOf(each) > LARGEST_ENTRY) throw new Error(`${place} is over the limit of ${LARGEST_ENTRY / MIB} MiB.`);
    if (each.closed && each.blockReason) throw new Error(`${place} is both closed and blocked. Leave one out.`);
    try {
      toContracts(contracts);
    } catch (error) {
      throw error instanceof Refusal ? error.at(`${place}.contracts`) : error;
    }
  }
  for (const [place, { dependsOn = [], discoveredFrom }] of placed) {
    if (discoveredFrom !== undefined && !graph.has(discoveredFrom))
      throw new Error(`${place} was discovered from ${quoted(discoveredFrom)}, which is no ticket's key.`);
    const stray = dependsOn.find((key) => !graph.has(key));
    if (stray !== undefined) throw new Error(`${place} depends on ${quoted(stray)}, which is no ticket's key.`);
  }
  const cycle = findCycle(graph);
  if (cycle)
    throw new Error(`These tickets wait for each other in a cycle: ${someOf(cycle, 20)}. Leave one dependency out.`);
}
