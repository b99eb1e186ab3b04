import type { ReactNode } from "react";
import type { Dossier, Specification } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { ReviewDecision } from "./review-decision.js";
import { Dropped, Evidence } from "./review-evidence.js";

export function Review({ specification: { id } }: { specification: Specification }): ReactNode {
  const query = usePages<Dossier>("review_specification", { action: "show", specificationId: id }, { limit: 25 });
  return (
    <div className="content stack">
      <Loaded query={query}>
        {({ pages }) => {
          const [first] = pages;
          if (!first?.total) return <Empty>There is nothing to review until the plan has tickets.</Empty>;
          const dossier = { ...first, tickets: pages.flatMap((page) => page.tickets) };
          return (
            <>
              <ReviewDecision dossier={dossier} />
              <Dropped {...dossier} />
              <Evidence tickets={dossier.tickets} />
              <ShowMore query={query} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
