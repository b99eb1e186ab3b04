import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRepositories } from "../api/queries.js";
import { useSession } from "../api/session.js";
import type { Repository } from "../api/types.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { counted, figure } from "../words.js";

function Row({ repository: { name, specifications, tickets, open, merging } }: { repository: Repository }): ReactNode {
  return (
    <li className="row wrap">
      <FolderGit2 className="neutral" />
      <strong>{name}</strong>
      {merging > 0 && <Badge tone="accent">{figure(merging)} merging</Badge>}
      <small className="actions">
        {specifications > 0 && `${counted(specifications, "specification")} · `}
        {counted(tickets, "ticket")}, {figure(open)} open
      </small>
    </li>
  );
}

function HowToAdd({ isOpen }: { isOpen: boolean }): ReactNode {
  const { mergeGate } = useSession().project.settings;
  return (
    <details className="box" open={isOpen}>
      <summary>How to add a repository</summary>
      <ol className="how-to">
        <li>
          Run <code>specyard init</code> in a clone, and commit the <code>specyard.yaml</code> that it writes. That
          names the repository and its API documents.
        </li>
        <li>Give a specification or a ticket that name as its repository. It is then listed here.</li>
        <li>
          Tell the server of merges. Run <code>specyard sync</code> on the default branch with a{" "}
          <Link href="/settings/access">CI token</Link>, or have an admin add a forge here, or both.
        </li>
        <li>
          {mergeGate ? "The " : "Turn on the "}
          <Link href="/settings">merge gate</Link>
          {mergeGate ? " is on, so" : ", so that"} a ticket is done only once it is merged.
        </li>
      </ol>
    </details>
  );
}

export function Repositories(): ReactNode {
  const repositories = useRepositories();
  return (
    <Section title="Repositories" count={repositories.data?.items.length}>
      <Loaded query={repositories}>
        {({ items }) => (
          <div className="stack">
            {items.length === 0 ? (
              <Empty>No specification or ticket names a repository. A project with only one need not.</Empty>
            ) : (
              <ShortList first={20}>
                {items.map((repository) => (
                  <Row key={repository.name} repository={repository} />
                ))}
              </ShortList>
            )}
            <HowToAdd isOpen={items.length === 0} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}
