import "./ticket.css";
import type { ReactNode } from "react";
import { useSpecifications } from "../api/queries.js";
import type { Ticket, WorkSession } from "../api/types.js";
import { useAll, useTool } from "../api/use-tool.js";
import { ContractReports } from "../changes/contract-reports.js";
import { specificationPath } from "../paths.js";
import { Failure, Loaded } from "../ui/loaded.js";
import { StatusIcon } from "../ui/marks.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { Prose } from "../ui/prose.js";
import { Attempts } from "./attempts.js";
import { Discoveries } from "./discoveries.js";
import { Criteria, PullRequests, TestResults } from "./evidence.js";
import { Files } from "./files.js";
import { Notices } from "./notices.js";
import { Properties } from "./properties.js";
import { Relations } from "./relations.js";
import { Steps } from "./steps.js";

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

function TicketView({ ticket }: { ticket: Ticket }): ReactNode {
  const { acceptanceCriteria, implementation, testCommands, testResults, pullRequests, contractReports } = ticket;
  const specification = useSpecifications().data?.find(({ id }) => id === ticket.specificationId);
  const attempts = useAll<WorkSession>("list", { type: "work_sessions", ticketId: ticket.id });
  const sessions = attempts.data ?? [];
  const discoveries = [...ticket.discoveries, ...sessions.flatMap((session) => session.discoveries)];
  const testCount = new Set([...testCommands, ...testResults.map(({ command }) => command)]).size;
  return (
    <Page
      title={`#${ticket.ticketNumber} ${ticket.title}`}
      badge={<StatusIcon status={ticket.status} blocked={ticket.blockReason !== undefined} />}
      parent={specification && { title: specification.title, href: specificationPath(specification.id) }}
    >
      <div className="content with-aside">
        <div className="sections">
          <div className="stack">
            <h2 className="headline">{ticket.title}</h2>
            <Prose text={ticket.description} />
            <Notices ticket={ticket} />
          </div>
          <Part title="Contract reports" count={contractReports.length}>
            <ContractReports ticketNumber={ticket.ticketNumber} reports={contractReports} />
          </Part>
          <Part title="Acceptance criteria" count={acceptanceCriteria.length}>
            <Criteria criteria={acceptanceCriteria} />
          </Part>
          <Part title="Steps" count={implementation.steps.length}>
            <Steps steps={implementation.steps} />
          </Part>
          <Files steps={implementation.steps} sessions={sessions} />
          <Part title="Tests" count={testCount}>
            <TestResults commands={testCommands} results={testResults} />
          </Part>
          <Part title="Pull requests" count={pullRequests.length}>
            <PullRequests pullRequests={pullRequests} />
          </Part>
          <Part title="Discoveries" count={discoveries.length}>
            <Discoveries ticketId={ticket.id} discoveries={discoveries} />
          </Part>
          <Part title="Attempts" count={sessions.length}>
            <Attempts sessions={sessions} />
          </Part>
          {!attempts.data && <Failure error={attempts.error} retry={attempts.refetch} />}
        </div>
        <div className="sections ticket-aside">
          <Properties ticket={ticket} specification={specification} />
          <Relations ticket={ticket} />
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
