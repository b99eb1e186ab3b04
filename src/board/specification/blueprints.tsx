import type { ReactNode } from "react";
import type { Blueprint, Page, Specification } from "../api/types.js";
import { usePages } from "../api/use-tool.js";
import { PagedList } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { Ago } from "../ui/time.js";

export function Blueprints({ specification }: { specification: Specification }): ReactNode {
  const args = { type: "blueprints", specificationId: specification.id };
  const blueprints = usePages<Page<Blueprint>>("list", args, { limit: 10 });
  return (
    <div className="content">
      <PagedList query={blueprints} className="stack" empty="No blueprints. They are the design notes of a plan.">
        {({ id, title, category, content, updatedAt }) => (
          <li key={id} className="box stack">
            <div className="row wrap">
              <h2>{title}</h2>
              {category && <Badge>{category}</Badge>}
              <small className="actions">
                <Ago at={updatedAt} />
              </small>
            </div>
            <Prose text={content} />
          </li>
        )}
      </PagedList>
    </div>
  );
}
