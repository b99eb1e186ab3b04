import { userInfo } from "node:os";
import type { ContractReport } from "../../domain/tickets/contract-report.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { asProject } from "../find-server.js";
import { indented, type Outcome, table } from "../output.js";
import { argumentsFrom, CREATE_OPTIONS, EDIT_OPTIONS, type Flags } from "./options.js";
import { readParts } from "./read-parts.js";
import { forPerson, type Typed } from "./refusals.js";

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return `user ${process.getuid?.()}`;
  }
}

/** Without `agent`, a call with the holder's token counts as the holder's own, and the holder is not told of it. */
function send<Result = { ticket: Ticket }>(typed: Typed, args: object, flags: Flags): Promise<Result> {
  const call = { operation: typed.operation, ticketId: typed.ticket, agent: flags.as?.trim() || userName(), ...args };
  return asProject().tool<Result>("ticket", call).catch(forPerson(typed));
}

function done(verb: string, data: { ticket: Ticket }): Outcome {
  const { ticketNumber, title, status } = data.ticket;
  return { data, lines: [`${verb} #${ticketNumber} ${title} (${status})`] };
}

export async function create(title: string, flags: Flags): Promise<Outcome> {
  const args = { title, ...argumentsFrom(flags, CREATE_OPTIONS) };
  return done("Created", await send({ operation: "create", options: CREATE_OPTIONS }, args, flags));
}

export async function edit(ticket: string, flags: Flags): Promise<Outcome> {
  const args = argumentsFrom(flags, EDIT_OPTIONS);
  if (Object.keys(args).length === 0)
    throw new Error("Say what to change, as with --priority high. To empty a field, use --clear.");
  return done("Edited", await send({ operation: "edit", ticket, options: EDIT_OPTIONS }, args, flags));
}

export async function split(ticket: string, titles: string[], flags: Flags & { parts?: string }): Promise<Outcome> {
  const hasTitles = titles.length > 0;
  if (hasTitles === (flags.parts !== undefined))
    throw new Error("Give either a title for each part, or a file of parts with --parts.");
  const tickets = flags.parts === undefined ? titles.map((title) => ({ title })) : readParts(flags.parts);
  const data = await send<{ tickets: Ticket[] }>({ operation: "split", ticket }, { tickets }, flags);
  const rows = data.tickets.map(({ ticketNumber, status, title }) => [`#${ticketNumber}`, status, title]);
  return { data, lines: ["Split into", ...indented(table(rows))] };
}

export async function cancel(ticket: string, reason: string, flags: Flags): Promise<Outcome> {
  return done("Cancelled", await send({ operation: "cancel", ticket }, { reason }, flags));
}

export async function reopen(ticket: string, reason: string, flags: Flags): Promise<Outcome> {
  return done("Reopened", await send({ operation: "reopen", ticket }, { reason }, flags));
}

export async function comment(ticket: string, text: string, flags: Flags): Promise<Outcome> {
  return done("Commented on", await send({ operation: "comment", ticket }, { text }, flags));
}

export async function answer(ticket: string, text: string, flags: Flags & { question?: string }): Promise<Outcome> {
  return done("Answered", await send({ operation: "answer", ticket }, { text, questionId: flags.question }, flags));
}

/** An admin's word on the breaking change that a ticket proposes. */
export async function decide(operation: "approve" | "decline", ticket: string, reason: string): Promise<Outcome> {
  const data = await asProject()
    .tool<{ reports?: ContractReport[] }>("workspace", { operation, ticketId: ticket, reason })
    .catch(forPerson({ operation, ticket }));
  if (!data.reports) return { data, lines: ["Declined. The ticket's next attempt reads your reason."] };
  // The proposal may have changed since the admin read it, so this says what was approved.
  const changes = data.reports.flatMap(({ path, changes }) =>
    changes.filter(({ severity }) => severity !== "info").map(({ message }) => `${path}: ${message}`),
  );
  return { data, lines: ["Approved:", ...indented(changes)] };
}
