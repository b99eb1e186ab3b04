import type { ReactNode } from "react";
import type { Ticket, WorkSession } from "../api/types.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";

function actionsByPath(sources: { files: { path: string; action: string }[] }[]): Map<string, string> {
  return new Map(sources.flatMap(({ files }) => files.map(({ path, action }) => [path, action])));
}

/** What the plan named, beside what the agents say that they changed. `sessions` come newest first. */
export function Files({ steps, sessions }: Ticket["implementation"] & { sessions: WorkSession[] }): ReactNode {
  const planned = actionsByPath(steps);
  const recorded = actionsByPath(sessions.toReversed());
  const paths = [...new Set([...planned.keys(), ...recorded.keys()])];
  if (paths.length === 0) return null;
  return (
    <Section title="Files" count={paths.length}>
      <ShortList first={12}>
        {paths.map((path) => (
          <li key={path} className="row">
            <code className="grow">{path}</code>
            {!planned.has(path) && <Badge tone="warning">not planned</Badge>}
            {recorded.has(path) ? <Badge>{recorded.get(path)}</Badge> : <small>to {planned.get(path)}</small>}
          </li>
        ))}
      </ShortList>
    </Section>
  );
}
