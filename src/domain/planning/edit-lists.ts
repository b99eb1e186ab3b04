// The four lists of a ticket. Each operation names items as they were before the call.

import { Refusal } from "../../base/errors.js";
import { latestBy, unique } from "../../base/lists.js";
import { someOf } from "../../base/text.js";
import type { Contract, PlannedFile, Step } from "../../db/schema/index.js";
import { guardDocuments } from "../contracts/guards.js";
import { invalidateVerdicts } from "../contracts/verdict-cache.js";
import type { Writer } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import type { TicketChanges } from "../lifecycle/edit-ticket.js";
import type { Specification } from "../specifications/specification.js";
import type { ContractInput, CriterionInput, StepInput } from "../tickets/input.js";
import { withinListLimit } from "../tickets/list-limit.js";
import { toContracts, toCriteria, toStep } from "../tickets/parts.js";
import type { Ticket, TicketRow } from "../tickets/ticket.js";
import { replanTicket } from "./edit-ticket.js";
import { requireChanges } from "./edits.js";

interface ListEdit<Add, Update, Key> {
  ticketId: string;
  add?: Add[];
  update?: Update[];
  remove?: Key[];
}

interface Changes<Item, Key> {
  add: Item[] | undefined;
  update: [key: Key, change: (item: Item) => Item][] | undefined;
  remove: Key[] | undefined;
}

function applyChanges<Item, Key extends string | number>(
  noun: string,
  entries: [Key, Item][],
  changes: Changes<Item, Key>,
): Item[] {
  requireChanges(changes);
  const items = new Map(entries);
  function itemAt(key: Key, place: string): Item {
    const item = items.get(key);
    if (item !== undefined) return item;
    const known = someOf(entries.map(([each]) => JSON.stringify(each))) || "none";
    throw new Refusal("not_found", `${place}: the ticket has no ${noun} ${JSON.stringify(key)}. It has: ${known}.`);
  }
  changes.update?.forEach(([key, change], index) => void items.set(key, change(itemAt(key, `update[${index}]`))));
  changes.remove?.forEach((key, index) => void itemAt(key, `remove[${index}]`));
  for (const key of changes.remove ?? []) items.delete(key);
  return withinListLimit([...items.values(), ...(changes.add ?? [])], "items in one list");
}

type StepUpdate = Partial<Omit<Step, "completed">> & { index: number; clear?: ("action" | "detail" | "files")[] };

export function editSteps(
  tx: Writer,
  specification: Specification,
  edit: ListEdit<StepInput, StepUpdate, number>,
): Promise<Ticket> {
  return replanTicket(tx, specification, edit.ticketId, ({ steps }) => ({
    steps: applyChanges("step at index", [...steps.entries()], {
      add: edit.add?.map(toStep),
      update: edit.update?.map(({ index, clear = [], ...fields }) => {
        const cleared = Object.fromEntries(clear.map((field) => [field, field === "files" ? [] : undefined]));
        return [index, (step) => ({ ...step, ...cleared, ...fields, completed: false })];
      }),
      remove: edit.remove,
    }),
  }));
}

type CriteriaEdit = Omit<ListEdit<CriterionInput, { id: string; description: string }, string>, "ticketId">;

export function changeCriteria({ acceptanceCriteria, criteriaIssued }: TicketRow, edit: CriteriaEdit): TicketChanges {
  return {
    criteriaIssued: criteriaIssued + (edit.add?.length ?? 0),
    acceptanceCriteria: applyChanges(
      "criterion",
      acceptanceCriteria.map((criterion) => [criterion.id, criterion]),
      {
        add: edit.add && toCriteria(edit.add, criteriaIssued),
        // Evidence for the old wording says nothing about the new.
        update: edit.update?.map(({ id, description }) => [id, () => ({ id, description, validated: false })]),
        remove: edit.remove,
      },
    ),
  };
}

export function editCriteria(
  tx: Writer,
  specification: Specification,
  edit: CriteriaEdit & { ticketId: string },
): Promise<Ticket> {
  return replanTicket(tx, specification, edit.ticketId, (ticket) => changeCriteria(ticket, edit));
}

type TestsEdit = Omit<ListEdit<string, { command: string; newCommand: string }, string>, "ticketId">;

export function changeTests({ testCommands, testResults }: TicketRow, edit: TestsEdit): TicketChanges {
  const commands = applyChanges(
    "test command",
    testCommands.map((command) => [command, command]),
    {
      add: edit.add,
      update: edit.update?.map(({ command, newCommand }) => [command, () => newCommand]),
      remove: edit.remove,
    },
  );
  return {
    testCommands: unique(commands),
    testResults: testResults.filter(({ command }) => commands.includes(command)),
  };
}

export function editTests(
  tx: Writer,
  specification: Specification,
  edit: TestsEdit & { ticketId: string },
): Promise<Ticket> {
  return replanTicket(tx, specification, edit.ticketId, (ticket) => changeTests(ticket, edit));
}

type ContractUpdate = Partial<Contract> & { path: string; clear?: "operations"[] };

export async function editContracts(
  tx: Writer,
  specification: Specification,
  edit: ListEdit<ContractInput, ContractUpdate, string>,
): Promise<Ticket> {
  const add = edit.add && toContracts(edit.add);
  const ticket = await replanTicket(tx, specification, edit.ticketId, ({ contracts }) => {
    const edited = applyChanges(
      "contract",
      contracts.map((contract) => [contract.path, contract]),
      {
        add,
        update: edit.update?.map(({ path, clear, ...fields }) => [
          workspacePath(path),
          (contract) => ({ ...contract, ...(clear && { operations: undefined }), ...fields }),
        ]),
        remove: edit.remove?.map(workspacePath),
      },
    );
    return { contracts: toContracts(edited) };
  });
  await guardDocuments(tx, add ?? []);
  await invalidateVerdicts(tx, ticket.id);
  return ticket;
}

type StepLink = { ticketId: string; stepIndex: number; path: string };

function editStepFiles(
  tx: Writer,
  specification: Specification,
  { ticketId, stepIndex }: StepLink,
  change: (files: PlannedFile[]) => PlannedFile[],
): Promise<Ticket> {
  return replanTicket(tx, specification, ticketId, ({ steps }) => {
    const step = steps[stepIndex];
    if (step) return { steps: steps.with(stepIndex, { ...step, files: withinListLimit(change(step.files), "files") }) };
    throw new Refusal(
      "not_found",
      `The ticket has no step at index ${stepIndex}: it has ${steps.length}, counted from 0. Add one with ticket_step_actions.`,
    );
  });
}

export function linkStepFile(tx: Writer, specification: Specification, link: StepLink & PlannedFile): Promise<Ticket> {
  const { path, action } = link;
  return editStepFiles(tx, specification, link, (files) => latestBy([...files, { path, action }], (file) => file.path));
}

export function unlinkStepFile(tx: Writer, specification: Specification, link: StepLink): Promise<Ticket> {
  return editStepFiles(tx, specification, link, (files) => {
    if (files.some(({ path }) => path === link.path)) return files.filter(({ path }) => path !== link.path);
    const known = someOf(files.map(({ path }) => path)) || "none";
    throw new Refusal("not_found", `That step does not have the file ${link.path}. It has: ${known}.`);
  });
}
