import { FileCode, FileQuestion, Puzzle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { FileInfo } from "../api/types.js";
import { filePath } from "../paths.js";
import { MoreButton } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { counted, figure, fileSize } from "../words.js";
import { named } from "./named.js";

const ICONS = { document: FileCode, part: Puzzle, unused: FileQuestion };
const PARTS_SHOWN = 8;

export function FileBadges({ file: { guarded, behind } }: { file: FileInfo }): ReactNode {
  return (
    <>
      {guarded && <Badge tone="accent">guarded</Badge>}
      {behind && <Badge tone="warning">behind the repository</Badge>}
    </>
  );
}

function FileRow({ file, parts = 0 }: { file: FileInfo; parts?: number }): ReactNode {
  const { path, role, size, revision, updatedAt, missingReferences } = file;
  const Icon = ICONS[role];
  return (
    <li className={`row top file-row ${role}`}>
      <Icon className="neutral" role="img" aria-label={role} aria-hidden={false} />
      <div className="grow">
        <div className="row wrap">
          <Link className="plain" href={filePath({ path })}>
            {role === "document" ? <strong>{path}</strong> : path}
          </Link>
          {parts > 0 && <small>{counted(parts, "part")}</small>}
          <FileBadges file={role === "part" ? { ...file, guarded: false } : file} />
          {missingReferences && <Badge tone="danger">incomplete</Badge>}
        </div>
        {missingReferences && <small>It references what is missing: {named(missingReferences)}</small>}
      </div>
      <small>
        <span className="wide-only">
          {fileSize(size)} · r{revision} ·{" "}
        </span>
        <Ago at={updatedAt} />
      </small>
    </li>
  );
}

function DocumentRows({ document, parts }: { document: FileInfo; parts: FileInfo[] }): ReactNode {
  const [shown, setShown] = useState(PARTS_SHOWN);
  return (
    <>
      <FileRow file={document} parts={parts.length} />
      {parts.slice(0, shown).map((part) => (
        <FileRow key={part.path} file={part} />
      ))}
      {parts.length > shown && (
        <li className="file-row">
          <MoreButton onClick={() => setShown(shown + 100)}>
            Show more parts ({figure(parts.length - shown)})
          </MoreButton>
        </li>
      )}
    </>
  );
}

/** Each document with its parts beneath it, and then the files that are neither. */
export function Files({ files }: { files: FileInfo[] }): ReactNode {
  const withRole = (wanted: FileInfo["role"]) => files.filter(({ role }) => role === wanted);
  const documents = withRole("document");
  const unused = withRole("unused");
  const partsOf = new Map(documents.map(({ path }): [string, FileInfo[]] => [path, []]));
  for (const part of withRole("part")) for (const document of part.documents ?? []) partsOf.get(document)?.push(part);
  return (
    <>
      <Section title="Documents" count={documents.length}>
        {documents.length === 0 ? (
          <p className="empty">
            No documents yet. With your API's description here, a ticket that breaks it stays open.
          </p>
        ) : (
          <ShortList first={12}>
            {documents.map((document) => (
              <DocumentRows key={document.path} document={document} parts={partsOf.get(document.path) ?? []} />
            ))}
          </ShortList>
        )}
      </Section>
      {unused.length > 0 && (
        <Section title="Unused files" count={unused.length} action={<small>No comparison reads these</small>}>
          <ShortList>
            {unused.map((file) => (
              <FileRow key={file.path} file={file} />
            ))}
          </ShortList>
        </Section>
      )}
    </>
  );
}
