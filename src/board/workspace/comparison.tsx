import type { ReactNode } from "react";
import type { ComparisonPage } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { ChangeList } from "../changes/change-list.js";
import { Empty, Loaded, ShowMore } from "../ui/loaded.js";
import { counted, figure } from "../words.js";

interface Props {
  path: string;
  from: number;
  to: { afterRevision: number } | { afterTicketId: string };
}

function Verdict({ summary, recommendedBump }: ComparisonPage): ReactNode {
  const { total, breaking, warning } = summary;
  if (total === 0) return <p className="notice neutral">No changes between these two.</p>;
  return (
    <div className={`notice ${breaking ? "danger" : warning ? "warning" : "success"}`}>
      <strong>
        {counted(total, "change")}, {breaking ? figure(breaking) : "none"} breaking
      </strong>
      <span>Version bump: {recommendedBump}</span>
    </div>
  );
}

export function Comparison({ path, from, to }: Props): ReactNode {
  const args = { beforePath: path, afterPath: path, beforeRevision: from, ...to };
  const comparison = usePages<ComparisonPage>("specdiff_compare", args, { fixed: "afterRevision" in to });
  const missing = (
    <Empty>
      Only one side has {path}, or neither does. {comparison.error?.message}
    </Empty>
  );
  return (
    <Loaded query={comparison} missing={missing}>
      {({ pages }) =>
        pages[0] && (
          <>
            <Verdict {...pages[0]} />
            <ChangeList changes={pages.flatMap(({ changes }) => changes)} summary={pages[0].summary} />
            <ShowMore query={comparison} />
          </>
        )
      }
    </Loaded>
  );
}
