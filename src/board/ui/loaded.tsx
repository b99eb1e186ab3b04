import { createContext, type ReactNode, use } from "react";
import { inWords } from "../api/explain.js";
import { hasStatus } from "../api/request.js";
import type { Pages } from "../api/use-tool.js";

interface Readable<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?: () => unknown }): ReactNode {
  if (!error) return null;
  return (
    <div className="notice danger" role="alert">
      <p>{inWords(error)}</p>
      {retry && (
        <button type="button" className="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

const IsOutdated = createContext(false);

/** That there is nothing is said only while it is known. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return !use(IsOutdated) && <p className="empty">{children}</p>;
}

/** What was read stays, under the error, through a failed refresh, unless the server says that it is gone. */
export function Loaded<Data>({
  query: { data, error, refetch },
  missing,
  children,
}: {
  query: Readable<Data>;
  missing?: ReactNode;
  children(data: Data): ReactNode;
}): ReactNode {
  if (hasStatus(error, 404)) return missing ?? <Failure error={error} />;
  if (data === undefined && !error) return <Loading />;
  return (
    <IsOutdated value={error !== null}>
      <Failure error={error} retry={refetch} />
      {data !== undefined && children(data)}
    </IsOutdated>
  );
}

export function MoreButton({ onClick, children }: { onClick(): void; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="button quiet show-more" onClick={onClick}>
      {children}
    </button>
  );
}

export function ShowMore({ query }: { query: Pages<unknown> }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <MoreButton onClick={() => query.fetchNextPage()}>{query.isFetchingNextPage ? "Loading…" : "Show more"}</MoreButton>
  );
}

/** A list that grows a page at a time. */
export function PagedList<Item>({
  query,
  empty,
  className = "rows",
  children,
}: {
  query: Pages<{ items: Item[] }>;
  empty: ReactNode;
  className?: string;
  children(item: Item): ReactNode;
}): ReactNode {
  return (
    <Loaded query={query}>
      {({ pages }) =>
        pages[0]?.items.length ? (
          <>
            <ul className={className}>{pages.flatMap(({ items }) => items).map((item) => children(item))}</ul>
            <ShowMore query={query} />
          </>
        ) : (
          <Empty>{empty}</Empty>
        )
      }
    </Loaded>
  );
}
