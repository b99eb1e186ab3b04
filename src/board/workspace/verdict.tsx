import type { ReactNode } from "react";
import type { ComparisonPage } from "../api/types.js";
import { useTool } from "../api/use-tool.js";
import { compareArguments } from "../changes/source.js";
import { Loaded } from "../ui/loaded.js";
import { counted, figure } from "../words.js";

/** With `isPartial`, some of the API could not be read, so finding no break proves nothing. */
export function Verdict({ page, isPartial }: { page: ComparisonPage; isPartial?: boolean }): ReactNode {
  const { total, breaking, warning } = page.summary;
  if (isPartial && breaking === 0) {
    return (
      <div className="notice warning">
        <strong>Not compared in full. What could be read has {counted(total, "change")}.</strong>
      </div>
    );
  }
  if (total === 0) return <p className="notice neutral">No changes to the API.</p>;
  return (
    <div className={`notice ${breaking ? "danger" : warning ? "warning" : "success"}`}>
      <strong>
        {counted(total, "change")}, {breaking ? figure(breaking) : "none"} breaking
      </strong>
      <span>Version bump: {page.recommendedBump}</span>
    </div>
  );
}

/** Going back is a change like any other, and can break the clients of the version that stands. */
export function RevertVerdict(sides: { from: number; to: number }): ReactNode {
  const comparison = useTool<ComparisonPage>("specdiff_compare", { ...compareArguments(sides), limit: 1 });
  return <Loaded query={comparison}>{(page) => <Verdict page={page} isPartial={Boolean(page.notCompared)} />}</Loaded>;
}
