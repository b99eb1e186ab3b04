import type { Document } from "../document/document.js";
import type { Place } from "../document/place.js";
import type { SourceFile } from "../document/source-file.js";
import { memo } from "../memo.js";
import { type Position, positionsIn } from "../parse/positions.js";
import type { Entry } from "./changes.js";
import { nearestIn } from "./stable-path.js";

/** Gives each change its line, and each removal the nearest line that is left. Each file is scanned once. */
export function addLines(entries: readonly Entry[], after: Document): void {
  const wanted = new Map<SourceFile, { place: Place; found(position: Position): void }[]>();
  const locate = (place: Place, found: (position: Position) => void) =>
    memo(wanted, place.file, () => []).push({ place, found });

  for (const { change, finding } of entries) {
    const written = finding.at.file.document.asWritten(finding.at);
    locate(written, (position) => {
      Object.assign(change, position);
      // The upgrade of Swagger 2 is one file, whatever its parts were written in.
      if (written.file.name) change.file = written.file.name;
    });
    if (change.side === "after") continue;
    const root = after.counterpartOf(written.file)?.root;
    const nearest = root ? nearestIn(root, written).nearest : after.root;
    const { name } = nearest.file;
    locate(nearest, (position) => {
      change.nearest = name ? { file: name, ...position } : position;
    });
  }
  for (const [file, requests] of wanted) {
    const paths = requests.map(({ place }) => place.keys);
    for (const [index, position] of positionsIn(file.root.value, paths).entries()) requests[index]?.found(position);
  }
}
