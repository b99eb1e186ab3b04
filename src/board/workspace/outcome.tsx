// What an upload, a deletion or a revert did, and what about it deserves a second look.
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { FileInfo } from "../api/types.js";
import { comparisonPath } from "../paths.js";
import { counted } from "../words.js";
import type { LastOutcome } from "./last-outcome.js";
import { named } from "./named.js";
import type { Listing } from "./queries.js";
import { RevertButton } from "./revert.js";

/** What was chosen may not be what was meant. */
function doubtsAbout(outcome: LastOutcome, stored: FileInfo[]): string[] {
  const { files, missingReferences = [] } = outcome;
  const sent = new Set(files.map(({ path }) => path));
  const unused = files.filter(({ role }) => role === "unused").map(({ path }) => path);
  const notSent = stored
    .filter(({ path, documents }) => !sent.has(path) && documents?.some((document) => sent.has(document)))
    .map(({ path }) => path);
  const found: [paths: string[], words: string][] = [
    [
      missingReferences,
      `Referenced, but missing: ${named(missingReferences)}. No comparison sees into a missing file. Choose the whole folder instead.`,
    ],
    [
      notSent,
      `Referenced, but not sent, so still as before: ${named(notSent)}. If they changed too, choose the whole folder.`,
    ],
    [unused, `Not an API document, nor referenced by one: ${named(unused)}. It is stored, but no comparison reads it.`],
  ];
  return found.filter(([paths]) => paths.length > 0).map(([, words]) => words);
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "end" });

export function Outcome(props: { outcome: LastOutcome; listing: Listing; onDismiss(): void }): ReactNode {
  const { outcome, listing, onDismiss } = props;
  const { revision } = outcome;
  const changed = "changed" in outcome ? outcome.changed.length : 0;
  const broken = ("reports" in outcome && outcome.reports?.map(({ path }) => path)) || [];
  const warnings = outcome.isUpload ? doubtsAbout(outcome, listing.files) : [];
  if (broken.length > 0)
    warnings.unshift(`It breaks the clients of ${named(broken)}. The tickets that use it were told.`);
  return (
    <div
      className={`notice ${warnings.length > 0 ? "warning" : changed ? "success" : "neutral"}`}
      role="status"
      ref={reveal}
    >
      <div className="stack tight">
        <strong>
          {changed
            ? `Revision ${revision} changes ${counted(changed, "file")}.`
            : "The workspace already held exactly this, so no revision was made."}
        </strong>
        {warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
      </div>
      <div className="row wrap">
        {changed > 0 && revision > 1 && (
          <>
            <Link className="button" href={comparisonPath({ from: revision - 1, to: revision })}>
              See the changes
            </Link>
            {listing.revision === revision && <RevertButton to={revision - 1} label="Undo…" />}
          </>
        )}
        <button type="button" className="button quiet" onClick={onDismiss}>
          Dismiss
        </button>
      </div>
    </div>
  );
}
