// What a ticket promises: its criteria, steps and tests.
import type { ReactNode } from "react";
import { EditableList } from "../ui/editable-list.js";
import { Prose } from "../ui/prose.js";
import { changePlan, editTicket } from "./calls.js";
import { EarlierChecks, isCurrent } from "./checks.js";
import { CriterionText, CriterionVerdict, TestLine, TestVerdict, Verdict } from "./evidence.js";
import type { TicketProps } from "./rights.js";

export function CriteriaList({ ticket, may }: TicketProps): ReactNode {
  // Only a planning operation keeps a criterion in its place, and those leave a held ticket alone.
  const reword = (id: string, description: string): Promise<unknown> =>
    may.replan
      ? changePlan(ticket.specificationId, "ticket_criteria_actions", {
          ticketId: ticket.id,
          update: [{ id, description }],
        })
      : editTicket(ticket, { removeCriteria: [id], addCriteria: [description] });
  return (
    <EditableList
      title="Acceptance criteria"
      noun="Criterion"
      editable={may.edit}
      add={(text) => editTicket(ticket, { addCriteria: [text] })}
      rows={ticket.acceptanceCriteria.map((criterion) => ({
        key: criterion.id,
        text: criterion.description,
        icon: <CriterionVerdict {...criterion} />,
        shown: <CriterionText {...criterion} />,
        change: {
          save: (text) => reword(criterion.id, text),
          remove: () => editTicket(ticket, { removeCriteria: [criterion.id] }),
        },
      }))}
    />
  );
}

export function StepList({ ticket, may }: TicketProps): ReactNode {
  const change = (edit: object): Promise<unknown> =>
    changePlan(ticket.specificationId, "ticket_step_actions", { ticketId: ticket.id, ...edit });
  return (
    <EditableList
      title="Steps"
      noun="Step"
      editable={may.replan}
      add={(title) => change({ add: [title] })}
      rows={ticket.implementation.steps.map(({ index, title, action, detail, completed }) => ({
        key: `${index} ${title}`,
        text: title,
        icon: <Verdict is={completed ? "yes" : "open"} label={completed ? "Completed" : "Not completed"} />,
        shown: (
          <>
            {title} {action && <small>{action}</small>}
            <Prose aside text={detail} />
          </>
        ),
        change: {
          save: (text) => change({ update: [{ index, title: text }] }),
          remove: () => change({ remove: [index] }),
        },
      }))}
    />
  );
}

export function TestList({ ticket, may }: TicketProps): ReactNode {
  const { testCommands, testResults, checks } = ticket;
  const results = new Map(testResults.map((result) => [result.command, result]));
  const shownChecks = new Map(checks.filter((check) => isCurrent(check, ticket)).map((check) => [check.name, check]));
  return (
    <EditableList
      title="Tests"
      noun="Test command"
      editable={may.edit}
      add={(command) => editTicket(ticket, { addTests: [command] })}
      rows={[...new Set([...testCommands, ...results.keys()])].map((command) => ({
        key: command,
        text: command,
        icon: <TestVerdict passed={results.get(command)?.passed} />,
        shown: <TestLine command={command} result={results.get(command)} check={shownChecks.get(command)} />,
        change: testCommands.includes(command)
          ? {
              save: (text) => editTicket(ticket, { removeTests: [command], addTests: [text] }),
              remove: () => editTicket(ticket, { removeTests: [command] }),
            }
          : undefined,
      }))}
    >
      <EarlierChecks checks={checks.filter((check) => !isCurrent(check, ticket))} />
    </EditableList>
  );
}
