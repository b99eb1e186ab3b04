import "./workspace.css";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { apiUrl } from "../api/project.js";
import type { FileInfo, Revision } from "../api/types.js";
import { useSourceLines, type Version } from "../changes/source.js";
import { SourceLines } from "../changes/source-lines.js";
import { comparisonPath, filePath, withQuery } from "../paths.js";
import { Empty, Loaded, MoreButton, ShowMore } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { NotFound, Page } from "../ui/page.js";
import { useQueryString } from "../ui/query-string.js";
import { dayInWords, figure } from "../words.js";
import { wholeNumber } from "./address.js";
import { DeleteButton, GuardButton } from "./file-actions.js";
import { FileBadges } from "./files.js";
import { named } from "./named.js";
import { useHistory, useListing } from "./queries.js";
import { RevertButton } from "./revert.js";

const LINES_AT_ONCE = 500;

function downloadUrl({ path, revision, ticket }: Version): string {
  const file = `workspace/files/${path.split("/").map(encodeURIComponent).join("/")}`;
  return apiUrl(withQuery(file, { revision, ticketId: ticket && `#${ticket}` }));
}

const scrollTo = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "center" });

/** A file may have a million lines, so it starts with those around the one that was asked for. */
function Text({ lines, line }: { lines: string[]; line?: number }): ReactNode {
  const start = Math.max(1, Math.min(line ?? 1, lines.length) - LINES_AT_ONCE / 2);
  const [[first, last], setRange] = useState<[number, number]>([start, start + LINES_AT_ONCE - 1]);
  return (
    <div>
      {first > 1 && (
        <MoreButton onClick={() => setRange([first - LINES_AT_ONCE, last])}>
          Show earlier lines ({figure(first - 1)})
        </MoreButton>
      )}
      <SourceLines
        lines={lines}
        first={first}
        last={last}
        marked={line ? { line, ref: scrollTo } : undefined}
        width={20_000}
      />
      {last < lines.length && (
        <MoreButton onClick={() => setRange([first, last + LINES_AT_ONCE])}>
          Show later lines ({figure(lines.length - last)})
        </MoreButton>
      )}
    </div>
  );
}

function Role({ file: { role, documents = [] } }: { file: FileInfo }): ReactNode {
  if (role !== "part") return <Badge>{role}</Badge>;
  return (
    <small>
      A part of{" "}
      {documents.map((path, index) => (
        <span key={path}>
          {index > 0 && ", "}
          <Link href={filePath({ path })}>{path}</Link>
        </span>
      ))}
    </small>
  );
}

function optionOf({ revision, deleted, author, createdAt }: Revision, path: string): ReactNode {
  return (
    <option key={revision} value={revision}>
      Revision {revision} · {deleted.includes(path) ? `deleted by ${author}` : author} · {dayInWords(createdAt)}
    </option>
  );
}

function File({ version, line }: { version: Version; line?: number }): ReactNode {
  const { path, revision, ticket } = version;
  const [, change] = useQueryString();
  const source = useSourceLines(version);
  const history = useHistory(path);
  const current = useListing().data?.files.find((file) => file.path === path);
  const versions = history.data?.pages.flatMap(({ items }) => items) ?? [];
  const [shown, earlier] = versions.filter((each) => each.revision <= (revision ?? each.revision));
  const isOld = !ticket && revision !== undefined && versions.some((each) => each.revision > revision);
  return (
    <div className="content stack file-view">
      <div className="row wrap">
        <h2>{path}</h2>
        {current && <Role file={current} />}
        {current && <FileBadges file={current} />}
      </div>
      <div className="row wrap">
        <select
          aria-label="Version"
          value={ticket ? "" : (shown?.revision ?? "")}
          onChange={(event) => change({ revision: event.target.value, ticket: "", line: "" })}
        >
          {(ticket || !shown) && <option value="">{ticket ? `Proposed by #${ticket}` : "Choose a version"}</option>}
          {versions.map((each) => optionOf(each, path))}
        </select>
        {history.hasNextPage && (
          <div>
            <ShowMore query={history} />
          </div>
        )}
        <span className="grow" />
        {!ticket && shown && earlier && (
          <Link className="button" href={comparisonPath({ from: shown.revision - 1, to: shown.revision })}>
            Changes in r{shown.revision}
          </Link>
        )}
        {source.isSuccess && (
          <a className="button" href={downloadUrl(version)} download={path.split("/").at(-1)}>
            <Download /> Download
          </a>
        )}
        {current && !isOld && !ticket && <GuardButton file={current} />}
        {current && !isOld && !ticket && <DeleteButton file={current} />}
      </div>
      {isOld && source.isSuccess && (
        <div className="notice neutral">
          <p>This is an earlier version. The file has been {current ? "changed" : "deleted"} since.</p>
          <RevertButton to={revision} path={path} label="Revert to this…" />
        </div>
      )}
      {current?.behind && !isOld && (
        <p className="notice warning">
          A merged ticket changed this file too. The next sync brings the repository's version.
        </p>
      )}
      {current?.missingReferences && !isOld && (
        <p className="notice warning">It references what is missing: {named(current.missingReferences)}</p>
      )}
      <Loaded
        query={source}
        missing={<Empty>The workspace has no such file {revision ? `at revision ${revision}` : "now"}.</Empty>}
      >
        {(lines) => <Text key={`${revision} ${ticket} ${line}`} lines={lines} line={line} />}
      </Loaded>
    </div>
  );
}

export default function FilePage(): ReactNode {
  const [get] = useQueryString();
  const path = get("path");
  if (!path) return <NotFound what="file" />;
  const version = { path, revision: wholeNumber(get("revision")) || undefined, ticket: wholeNumber(get("ticket")) };
  return (
    <Page title={path.split("/").at(-1) || path} parent={{ title: "Workspace", href: "/workspace" }}>
      <File version={version} line={wholeNumber(get("line"))} />
    </Page>
  );
}
