import "./ticket.css";
import type { ReactNode } from "react";
import { type ListedSpecification, useSpecifications } from "../api/queries.js";
import type { ThreadEntry, Ticket, WorkSession } from "../api/types.js";
import { useAll, useTool } from "../api/use-tool.js";
import { ContractReports } from "../changes/contract-reports.js";
import { specificationPath } from "../paths.js";
import { DialogButton } from "../ui/dialog.js";
import { Failure, Loaded } from "../ui/loaded.js";
import { StatusIcon } from "../ui/marks.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { TitleAndDescription } from "../ui/title-and-description.js";
import { Attempts } from "./attempts.js";
import { isBlocked } from "./block.js";
import { editTicket, readTicket, setOrClear } from "./calls.js";
import { CancelButton, ReopenButton } from "./closing.js";
import { Dependencies } from "./dependencies.js";
import { Discoveries } from "./discoveries.js";
import { Discussion } from "./discussion.js";
import { MergedAs, PullRequests } from "./evidence.js";
import { Files } from "./files.js";
import { MoveDialog } from "./move.js";
import { Notices } from "./notices.js";
import { CriteriaList, StepList, TestList } from "./promises.js";
import { Properties } from "./properties.js";
import { Contracts, LinkedBlueprints } from "./relations.js";
import { type TicketProps, useRights } from "./rights.js";
import { SplitDialog } from "./split.js";

/** A section that is left out while it has nothing. */
function Part({ title, count, children }: { title: string; count: number; children: ReactNode }): ReactNode {
  return (
    count > 0 && (
      <Section title={title} count={count}>
        {children}
      </Section>
    )
  );
}

function Actions({ ticket, may, specification }: TicketProps & { specification: ListedSpecification }): ReactNode {
  if (!may.cancel && !may.reopen) return null;
  return (
    <div className="row wrap">
      {may.edit && (
        <DialogButton dialog={<SplitDialog ticket={ticket} specification={specification} />}>Split…</DialogButton>
      )}
      {may.edit && <DialogButton dialog={<MoveDialog ticket={ticket} />}>Move…</DialogButton>}
      {may.reopen && <ReopenButton ticket={ticket} />}
      {may.cancel && <CancelButton ticket={ticket} holder={ticket.claim?.agent} />}
    </div>
  );
}

function TicketView({ ticket }: { ticket: Ticket }): ReactNode {
  const { id: ticketId, implementation, pullRequests, mergedCommits, contractReports, contracts } = ticket;
  const specification = useSpecifications().data?.find(({ id }) => id === ticket.specificationId);
  const attempts = useAll<WorkSession>("list", { type: "work_sessions", ticketId });
  const thread = useAll<ThreadEntry>("list", { type: "comments", ticketId });
  const sessions = attempts.data ?? [];
  const discoveries = sessions.flatMap((session) => session.discoveries);
  const may = useRights(ticket, specification);
  return (
    <Page
      title={`#${ticket.ticketNumber} ${ticket.title}`}
      badge={<StatusIcon status={ticket.status} blocked={isBlocked(ticket)} />}
      parent={specification && { title: specification.title, href: specificationPath(specification.id) }}
    >
      <div className="content with-aside ticket">
        <div className="stack">
          <TitleAndDescription
            of={ticket}
            editable={may.edit}
            save={(name, text) => editTicket(ticket, setOrClear(name, text))}
            read={() => readTicket(ticketId)}
          />
          <Notices ticket={ticket} sessions={sessions} />
          <MergedAs commits={mergedCommits} />
        </div>
        <div className="sections ticket-aside">
          <Properties ticket={ticket} may={may} hasEpics={specification?.kind === "feature"} />
          {specification && <Actions ticket={ticket} may={may} specification={specification} />}
          <Dependencies ticket={ticket} may={may} />
          {contracts.length > 0 && <Contracts contracts={contracts} />}
          {ticket.blueprintIds.length > 0 && <LinkedBlueprints ticket={ticket} />}
        </div>
        <div className="sections">
          <Part title="Contract reports" count={contractReports.length}>
            <ContractReports ticketNumber={ticket.ticketNumber} reports={contractReports} />
          </Part>
          <CriteriaList ticket={ticket} may={may} />
          <StepList ticket={ticket} may={may} />
          <Files steps={implementation.steps} sessions={sessions} />
          <TestList ticket={ticket} may={may} />
          <Part title="Pull requests" count={pullRequests.length}>
            <PullRequests pullRequests={pullRequests} />
          </Part>
          <Part title="Discoveries" count={discoveries.length}>
            <Discoveries ticketId={ticketId} discoveries={discoveries} />
          </Part>
          <Part title="Attempts" count={sessions.length}>
            <Attempts sessions={sessions} thread={thread.data ?? []} />
          </Part>
          {!attempts.data && <Failure error={attempts.error} retry={attempts.refetch} />}
          <Discussion ticket={ticket} thread={thread} />
        </div>
      </div>
    </Page>
  );
}

/** `reference` is a ticket's number or its id. */
export function TicketPage({ reference }: { reference: string }): ReactNode {
  return (
    <Loaded query={useTool<Ticket>("get", { type: "ticket", id: reference })} missing={<NotFound what="ticket" />}>
      {(ticket) => <TicketView ticket={ticket} />}
    </Loaded>
  );
}
