import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Revision } from "../api/types.js";
import { comparisonPath, filePath, ticketPath } from "../paths.js";
import { PagedList } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { counted, figure } from "../words.js";
import { useHistory } from "./queries.js";
import { RevertButton } from "./revert.js";

const PATHS_SHOWN = 6;

function whatItDid({ paths, deleted, revertedTo, ticketId }: Revision): string {
  if (revertedTo !== undefined) return `Reverted ${counted(paths.length, "file")} to revision ${revertedTo}`;
  const written = paths.length - deleted.length;
  if (written === 0) return `Deleted ${counted(deleted.length, "file")}`;
  const deletions = deleted.length > 0 ? `, and deleted ${figure(deleted.length)}` : "";
  return `${ticketId ? "Landed" : "Uploaded"} ${counted(written, "file")}${deletions}`;
}

function Paths({
  entry: { revision, paths, deleted },
  hasEarlier,
}: {
  entry: Revision;
  hasEarlier: boolean;
}): ReactNode {
  const [shown, setShown] = useState(PATHS_SHOWN);
  return (
    <ul className="row wrap revision-paths">
      {paths.slice(0, shown).map((path) => (
        <li key={path}>
          {!deleted.includes(path) ? (
            <Link href={filePath({ path, revision })}>{path}</Link>
          ) : (
            <>
              <del>{hasEarlier ? <Link href={filePath({ path, revision: revision - 1 })}>{path}</Link> : path}</del>{" "}
              <Badge tone="danger">deleted</Badge>
            </>
          )}
        </li>
      ))}
      {paths.length > shown && (
        <li>
          <button type="button" className="button quiet" onClick={() => setShown(shown + 100)}>
            and {figure(paths.length - shown)} more
          </button>
        </li>
      )}
    </ul>
  );
}

function Entry({ entry, oldest, latest }: { entry: Revision; oldest: number; latest: number }): ReactNode {
  const { revision, author, ticketId, createdAt } = entry;
  const hasEarlier = revision > oldest;
  return (
    <li className="row top revision">
      <span className="number nowrap">r{revision}</span>
      <div className="grow">
        <p>
          {whatItDid(entry)}{" "}
          <small>
            · {author}
            {ticketId && (
              <>
                , <Link href={ticketPath(ticketId)}>with a ticket</Link>
              </>
            )}{" "}
            · <Ago at={createdAt} />
          </small>
        </p>
        <Paths entry={entry} hasEarlier={hasEarlier} />
      </div>
      <div className="actions">
        {revision < latest && <RevertButton to={revision} label="Revert to this…" look="quiet" />}
        {hasEarlier && (
          <Link className="button" href={comparisonPath({ from: revision - 1, to: revision })}>
            Changes
          </Link>
        )}
      </div>
    </li>
  );
}

export function History(): ReactNode {
  const history = useHistory(undefined, 20);
  const { total = 0, items = [] } = history.data?.pages[0] ?? {};
  const latest = items[0]?.revision ?? 0;
  return (
    <Section title="History" count={total}>
      <PagedList query={history} empty="Each upload makes a revision.">
        {(entry) => <Entry key={entry.revision} entry={entry} latest={latest} oldest={latest - total + 1} />}
      </PagedList>
    </Section>
  );
}
