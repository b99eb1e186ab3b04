import type { ReactNode } from "react";
import type { ComparisonPage, FileInfo } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { AcceptButton } from "../changes/accept.js";
import { ChangeList } from "../changes/change-list.js";
import { compareArguments, type Sides } from "../changes/source.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { FilterInput, useQueryString } from "../ui/query-string.js";
import { named } from "./named.js";
import { Verdict } from "./verdict.js";

interface Props {
  sides: Sides;
  /** Without it, every document that changed. */
  path?: string;
  /** Those of both sides. */
  files: FileInfo[];
}

/** The files that the compared documents reference, and that one side lacks. */
function missingFrom(documents: string[], files: FileInfo[]): string[] {
  const isCompared = (file: FileInfo) =>
    [file.path, ...(file.documents ?? [])].some((path) => documents.includes(path));
  return [
    ...new Set(files.flatMap((file) => (file.missingReferences && isCompared(file) ? file.missingReferences : []))),
  ];
}

/** What the counts do not say. */
function remarksOn(page: ComparisonPage, files: FileInfo[], path?: string): string[] {
  const { partOf, unused, documents = [page] } = page;
  const unreached = documents.flatMap(({ unreachedSchemas = [] }) => unreachedSchemas);
  const isUnused = files.some((file) => file.path === path && file.role === "unused");
  return [
    partOf && `${path} is a part of ${named(partOf)}. Only the changes in it, and in what it references, are here.`,
    isUnused && `${path} is not an API document, nor referenced by one. It was read as a JSON Schema.`,
    unused && `Also changed, but read by no document: ${named(unused)}.`,
    unreached.length > 0 && `Changed, but used by no operation: ${named(unreached)}.`,
    page.expiredAccepts && `The policy's acceptance has run out for ${named(page.expiredAccepts)}.`,
  ].filter((remark) => typeof remark === "string");
}

function Findings({ page, files, path }: Omit<Props, "sides"> & { page: ComparisonPage }): ReactNode {
  const missing = missingFrom(page.documents?.map((each) => each.path) ?? [path ?? ""], files);
  const gaps = (page.notCompared ?? []).map((each) => `${each.path} could not be compared. ${each.reason}`);
  if (missing.length > 0) gaps.push(`Referenced, but missing on one side or both: ${named(missing)}.`);
  return (
    <>
      <Verdict page={page} isPartial={gaps.length > 0} />
      {gaps.map((gap) => (
        <p key={gap} className="notice warning">
          {gap}
        </p>
      ))}
      {remarksOn(page, files, path).map((remark) => (
        <p key={remark} className="muted">
          {remark}
        </p>
      ))}
    </>
  );
}

export function Comparison({ sides, path, files }: Props): ReactNode {
  const [get, change] = useQueryString();
  const onlyOperation = get("operation");
  const args = { beforePath: path, afterPath: path, ...compareArguments(sides), onlyOperation };
  const comparison = usePages<ComparisonPage>("specdiff_compare", args, { keepPrevious: true });
  const missing = <Empty>{path ? `Only one side has ${path}, or neither does.` : "There is no such revision."}</Empty>;
  return (
    <Loaded query={comparison} missing={missing}>
      {({ pages, pages: [first] }) =>
        first && (
          <>
            <Findings page={first} files={files} path={path} />
            {first.summary.total > 0 && first.kind !== "json-schema" && (
              <FilterInput name="operation" label="Filter by operation" />
            )}
            {onlyOperation && first.changes.length === 0 && <Empty>No change reaches such an operation.</Empty>}
            <ChangeList
              changes={pages.flatMap(({ changes }) => changes)}
              summary={onlyOperation ? undefined : first.summary}
              document={path ?? ""}
              namesDocuments={(first.documents?.length ?? 0) > 1}
              sides={sides}
              actionFor={(each) => <AcceptButton change={each} />}
              onPickOperation={(operation) => change({ operation })}
            />
            <ShowMore query={comparison} />
          </>
        )
      }
    </Loaded>
  );
}
