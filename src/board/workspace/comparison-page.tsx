import type { ReactNode } from "react";
import type { FileInfo, Page as Paged, Revision } from "../api/types.js";
import { SelectField } from "../ui/fields.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Page } from "../ui/page.js";
import { useQueryString } from "../ui/query-string.js";
import { Comparison } from "./comparison.js";
import { useFiles, useHistory } from "./queries.js";

/** Revisions are numbered without gaps, so each can be offered though only the newest have been read. */
function RevisionOptions({ history: { items, total } }: { history: Paged<Revision> }): ReactNode {
  const latest = items[0]?.revision ?? 0;
  return Array.from({ length: total }, (_, age) => latest - age).map((revision, age) => {
    const known = items[age];
    return (
      <option key={revision} value={revision}>
        Revision {revision}
        {known && ` · ${known.author} · ${new Date(known.createdAt).toLocaleDateString()}`}
      </option>
    );
  });
}

function Choice({ files, history }: { files: FileInfo[]; history: Paged<Revision> }): ReactNode {
  const [get, change] = useQueryString();
  const [latest] = history.items;
  if (!latest) return <Empty>There is nothing to compare until a document is uploaded.</Empty>;
  const path = get("path") ?? latest.paths[0] ?? "";
  const [ticket, to] = [get("ticket"), Number(get("to") ?? latest.revision)];
  const from = Number(get("from") ?? Math.max(latest.revision - history.total + 1, to - 1));
  // A choice writes all of them, so that the address goes on meaning what is on the screen.
  const choose = (name: string) => (event: { target: { value: string } }) =>
    change({
      path,
      from: String(from),
      to: String(to),
      ...(name === "to" && { ticket: "" }),
      [name]: event.target.value,
    });
  return (
    <>
      <div className="field-row">
        <SelectField label="Document" value={path} onChange={choose("path")}>
          {[...new Set([...files.map((file) => file.path), path])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </SelectField>
        <SelectField label="From" value={from} onChange={choose("from")}>
          <RevisionOptions history={history} />
        </SelectField>
        <SelectField label="To" value={ticket ? "" : to} onChange={choose("to")}>
          {ticket && <option value="">The proposal of #{ticket}</option>}
          <RevisionOptions history={history} />
        </SelectField>
      </div>
      <Comparison path={path} from={from} to={ticket ? { afterTicketId: ticket } : { afterRevision: to }} />
    </>
  );
}

export function ComparisonPage(): ReactNode {
  const [files, history] = [useFiles(), useHistory()];
  return (
    <Page title="Compare" parent={{ title: "Workspace", href: "/workspace" }}>
      <div className="content stack">
        <Loaded query={history}>
          {({ pages: [newest] }) => newest && <Choice files={files.data ?? []} history={newest} />}
        </Loaded>
      </div>
    </Page>
  );
}
