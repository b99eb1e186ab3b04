import type { ReactNode } from "react";
import type { CriticalPath } from "../api/types.js";
import type { Pages } from "../api/use-tool.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { StatusIcon, TicketName } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { counted, effort } from "../words.js";

interface Props {
  path: Pages<CriticalPath>;
  /** The number of the ticket whose surroundings are drawn. */
  around?: string;
  onChoose(number: string | undefined): void;
}

export function CriticalPathList({ path, around, onChoose }: Props): ReactNode {
  const [first] = path.data?.pages ?? [];
  const total = first?.length ? `${counted(first.length, "ticket")} · ${effort(first.totalMinutes)}` : undefined;
  return (
    <Section title="Critical path" action={<small>{total}</small>}>
      <Loaded query={path}>
        {({ pages }) =>
          total ? (
            <ol>
              {pages
                .flatMap((page) => page.path)
                .map((ticket) => {
                  const { id, ticketNumber, status, estimatedMinutes } = ticket;
                  const isChosen = around === String(ticketNumber);
                  return (
                    <li key={id}>
                      <button
                        type="button"
                        className="row"
                        title="Draw the tickets around this one"
                        aria-pressed={isChosen}
                        onClick={() => onChoose(isChosen ? undefined : String(ticketNumber))}
                      >
                        <StatusIcon status={status} />
                        <span className="grow truncate">
                          <TicketName ticket={ticket} />
                        </span>
                        <small>{effort(estimatedMinutes)}</small>
                      </button>
                    </li>
                  );
                })}
            </ol>
          ) : (
            <Empty>No work is left.</Empty>
          )
        }
      </Loaded>
      <ShowMore query={path} />
    </Section>
  );
}
