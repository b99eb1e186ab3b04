import { CircleMinus, Eye, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { WaitingProposal } from "../api/types.js";
import { specificationPath } from "../paths.js";
import { ApproveButton, ClearBlockButton } from "../ticket/ticket-actions.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { counted } from "../words.js";
import { useWaiting } from "./waiting.js";

function Need(props: { icon: ReactNode; subject: ReactNode; why: string; children: ReactNode }): ReactNode {
  return (
    <li className="row need">
      {props.icon}
      <div className="grow">
        {props.subject}
        <small className="clamp">{props.why}</small>
      </div>
      {props.children}
    </li>
  );
}

function whatBreaks({ reports }: WaitingProposal): string {
  const waiting = reports.filter(({ needsApproval }) => needsApproval);
  return `Would break ${waiting.map(({ path }) => path).join(", ")}: ${waiting[0]?.changes[0]?.message ?? ""}`;
}

export function NeedsYou(): ReactNode {
  const waiting = useWaiting();
  return (
    <Section title="Needs you" count={waiting.data?.count}>
      <Loaded query={waiting}>
        {({ proposals, blocked, reviews, count }) =>
          count === 0 ? (
            <Empty>Nothing waits for you.</Empty>
          ) : (
            <ShortList>
              {proposals.map((proposal) => (
                <Need
                  key={proposal.ticket.id}
                  icon={<TriangleAlert className="warning" />}
                  subject={<TicketLink ticket={proposal.ticket} />}
                  why={whatBreaks(proposal)}
                >
                  <ApproveButton proposal={proposal} />
                </Need>
              ))}
              {reviews.map(({ id, title, ticketCount }) => (
                <Need
                  key={id}
                  icon={<Eye className="accent" />}
                  subject={
                    <Link className="plain truncate" href={specificationPath(id, "review")}>
                      {title}
                    </Link>
                  }
                  why={`Waits for a review: ${counted(ticketCount, "ticket")} done`}
                >
                  <Link className="button" href={specificationPath(id, "review")}>
                    Review
                  </Link>
                </Need>
              ))}
              {blocked.map((ticket) => (
                <Need
                  key={ticket.id}
                  icon={<CircleMinus className="danger" />}
                  subject={<TicketLink ticket={ticket} />}
                  why={`Blocked: ${ticket.blockReason}`}
                >
                  <ClearBlockButton ticket={ticket} />
                </Need>
              ))}
            </ShortList>
          )
        }
      </Loaded>
    </Section>
  );
}
