import { Children, type ReactNode, use } from "react";
import { figure } from "../words.js";
import { useKept } from "./kept.js";
import { MoreButton } from "./loaded.js";
import { SectionTitle } from "./page.js";

/** A list that is all in memory, of which a screenful shows at first. */
export function ShortList({ first = 8, children }: { first?: number; children: ReactNode }): ReactNode {
  const [shown, setShown] = useKept(`rows of ${use(SectionTitle)}`, first);
  const rows = Children.toArray(children);
  return (
    <>
      <ul className="rows">{rows.slice(0, shown)}</ul>
      {rows.length > shown && (
        <MoreButton onClick={() => setShown(shown + 100)}>Show more ({figure(rows.length - shown)})</MoreButton>
      )}
    </>
  );
}
