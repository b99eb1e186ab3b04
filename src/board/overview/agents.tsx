import type { ReactNode } from "react";
import { useLiveSessions } from "../api/queries.js";
import { ReleaseButton } from "../ticket/release.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Agent, TicketLink } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { LastSeen } from "../ui/time.js";

export function Agents(): ReactNode {
  const sessions = useLiveSessions();
  return (
    <Section title="Agents at work" count={sessions.data?.length}>
      <Loaded query={sessions}>
        {(live) =>
          live.length === 0 ? (
            <Empty>No agent holds a ticket.</Empty>
          ) : (
            <ShortList>
              {live.map((session) => (
                <li key={session.id} className="row working">
                  <Agent name={session.agent} />
                  <TicketLink ticket={session} />
                  <LastSeen at={session.lastCallAt} leaseExpiresAt={session.leaseExpiresAt} />
                  <ReleaseButton session={session} />
                </li>
              ))}
            </ShortList>
          )
        }
      </Loaded>
    </Section>
  );
}
