import { type ReactNode, useState } from "react";
import { FieldError } from "../api/explain.js";
import { useSpecifications } from "../api/queries.js";
import type { Page, Ticket, TicketWith } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { ActionDialog } from "../ui/dialog.js";
import { TextField, titlesById } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { StatusIcon, TicketName } from "../ui/marks.js";
import { useTypingPause } from "../ui/typing-pause.js";
import { editTicket } from "./calls.js";
import { ticketsNamedIn } from "./typed-lists.js";

const FIELDS = ["ticketNumber", "title", "status", "specificationId"] as const;
const UNFINISHED = ["pending", "ready", "active", "merging"];

type Found = TicketWith<typeof FIELDS>;

const isNumbers = (text = ""): boolean => /^[#\d\s,;]+$/.test(text);

interface MatchesProps {
  ticket: Ticket;
  query: string;
  chosen: Found[];
  toggle(ticket: Found): void;
}

/** Those that are chosen stay in the list through the next search. */
function Matches({ ticket, query, chosen, toggle }: MatchesProps): ReactNode {
  const homes = titlesById(useSpecifications().data);
  const among = query
    ? { query, status: [...UNFINISHED, "done"] }
    : { specificationId: ticket.specificationId, status: UNFINISHED };
  const found = usePages<Page<Found>>("search", { ...among, fields: FIELDS }, { limit: 8, keepPrevious: true });
  return (
    <Loaded query={found}>
      {({ pages }) => {
        const isNew = ({ id }: Found): boolean => id !== ticket.id && !ticket.dependsOn.includes(id);
        const matches = pages.flatMap(({ items }) => items).filter(isNew);
        const shown = [...chosen.filter(({ id }) => !matches.some((match) => match.id === id)), ...matches];
        if (shown.length === 0 && !found.hasNextPage)
          return !isNumbers(query) && <Empty>No other ticket matches.</Empty>;
        return (
          <>
            <ul className="rows" aria-label="Matching tickets">
              {shown.map((each) => (
                <li key={each.id}>
                  <label className="row">
                    <input
                      type="checkbox"
                      checked={chosen.some(({ id }) => id === each.id)}
                      onChange={() => toggle(each)}
                    />
                    <StatusIcon status={each.status} />
                    <span className="grow">
                      <TicketName ticket={each} />{" "}
                      {each.specificationId !== ticket.specificationId && (
                        <small>in {homes[each.specificationId]}</small>
                      )}
                    </span>
                  </label>
                </li>
              ))}
            </ul>
            <ShowMore query={found} />
          </>
        );
      }}
    </Loaded>
  );
}

export function AddDependencyDialog({ ticket }: { ticket: Ticket }): ReactNode {
  const [text, setText] = useState("");
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Found[]>([]);
  useTypingPause(text.trim(), setQuery);

  function toggle(found: Found): void {
    const others = chosen.filter(({ id }) => id !== found.id);
    setChosen(others.length < chosen.length ? others : [...chosen, found]);
  }

  async function add(typed: Typed): Promise<unknown> {
    const numbers = isNumbers(typed("dependsOn")) ? ticketsNamedIn(typed("dependsOn")) : [];
    const addDependsOn = chosen.length > 0 ? chosen.map(({ id }) => id) : numbers;
    if (addDependsOn.length === 0) throw new FieldError("dependsOn", "Choose a ticket below, or type its number.");
    return editTicket(ticket, { addDependsOn });
  }

  return (
    <ActionDialog
      title={`What must be done before #${ticket.ticketNumber}?`}
      submit="Add dependency"
      run={add}
      aliases={{ addDependsOn: "dependsOn" }}
    >
      <TextField
        name="dependsOn"
        label="Ticket"
        placeholder="#12, or words to search every specification"
        onChange={(event) => setText(event.target.value)}
      />
      <Matches ticket={ticket} query={query} chosen={chosen} toggle={toggle} />
    </ActionDialog>
  );
}
