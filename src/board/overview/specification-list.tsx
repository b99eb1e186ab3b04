import type { ReactNode } from "react";
import { Link } from "wouter";
import { type ListedSpecification, useSpecifications } from "../api/queries.js";
import { useMay } from "../api/session.js";
import type { SpecificationStatus } from "../api/types.js";
import { specificationPath } from "../paths.js";
import { NewSpecificationDialog } from "../specification/new-specification.js";
import { DialogButton } from "../ui/dialog.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Completion, SpecificationBadge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";

/** What is moving comes first, and what is over comes last. */
const ORDER: Record<SpecificationStatus, number> = {
  in_progress: 0,
  ready: 1,
  ready_for_review: 2,
  in_review: 2,
  planning: 3,
  draft: 4,
  reviewed: 5,
  completed: 6,
  archived: 7,
};

function Row({ specification }: { specification: ListedSpecification }): ReactNode {
  return (
    <li className="row">
      <Link className="plain grow truncate" href={specificationPath(specification.id)}>
        {specification.title}
      </Link>
      {specification.repository && <small className="truncate wide-only aside-text">{specification.repository}</small>}
      {specification.kind !== "inbox" && <SpecificationBadge status={specification.status} />}
      <Completion of={specification} />
    </li>
  );
}

export function SpecificationList(): ReactNode {
  const specifications = useSpecifications();
  const create = useMay("write") && (
    <DialogButton look="quiet" dialog={<NewSpecificationDialog />}>
      New specification
    </DialogButton>
  );
  return (
    <Section title="Specifications" count={specifications.data?.length} action={create}>
      <Loaded query={specifications}>
        {(all) =>
          all.length === 0 ? (
            <Empty>
              No specifications yet. <Link href="/connect">Connect an agent</Link> and ask it to plan a feature.
            </Empty>
          ) : (
            <ShortList first={12}>
              {all
                .toSorted((a, b) => ORDER[a.status] - ORDER[b.status])
                .map((specification) => (
                  <Row key={specification.id} specification={specification} />
                ))}
            </ShortList>
          )
        }
      </Loaded>
    </Section>
  );
}
