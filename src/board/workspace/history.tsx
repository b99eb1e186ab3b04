import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Revision } from "../api/types.js";
import { comparisonPath, ticketPath } from "../paths.js";
import { PagedList } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { figure } from "../words.js";
import { useHistory } from "./queries.js";

const PATHS_SHOWN = 4;

function Entry({ entry: { revision, paths, author, ticketId, createdAt } }: { entry: Revision }): ReactNode {
  return (
    <li className="row top">
      <span className="number nowrap">r{revision}</span>
      <div className="grow">
        <p className="row wrap">
          {paths.slice(0, PATHS_SHOWN).map((path) => (
            <Link key={path} className="plain" href={comparisonPath({ path, from: revision - 1 || 1, to: revision })}>
              {path}
            </Link>
          ))}
          {paths.length > PATHS_SHOWN && <small>and {figure(paths.length - PATHS_SHOWN)} more</small>}
        </p>
        <small>
          {author} {ticketId && <Link href={ticketPath(ticketId)}>with a ticket</Link>}
        </small>
      </div>
      <small>
        <Ago at={createdAt} />
      </small>
    </li>
  );
}

export function History(): ReactNode {
  const history = useHistory();
  return (
    <Section title="History" count={history.data?.pages[0]?.total}>
      <PagedList query={history} empty="Each upload makes a revision.">
        {(entry) => <Entry key={entry.revision} entry={entry} />}
      </PagedList>
    </Section>
  );
}
