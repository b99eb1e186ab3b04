import { CircleSlash, CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { PlanningStatus } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { keyed } from "../ui/keyed.js";
import { Empty } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";

const ICONS = {
  error: <CircleX className="danger" role="img" aria-label="Error" />,
  warning: <TriangleAlert className="warning" role="img" aria-label="Warning" />,
  waived: <CircleSlash className="neutral" role="img" aria-label="Waived" />,
};

type Shown = Record<"check" | "entityId" | "message" | "note", string> & { kind: keyof typeof ICONS };

function Finding({ kind, check, entityId, message, note }: Shown): ReactNode {
  return (
    <li className="row top">
      {ICONS[kind]}
      <div className="grow">
        <p>
          {entityId.startsWith("tkt_") ? (
            <Link className="plain" href={ticketPath(entityId)}>
              {message}
            </Link>
          ) : (
            message
          )}
        </p>
        <small>{note}</small>
      </div>
      <code className="muted nowrap wide-only">{check}</code>
    </li>
  );
}

export function Findings({ status: { findings, waived, score } }: { status: PlanningStatus }): ReactNode {
  const all: Shown[] = [
    ...findings.map((each) => ({ ...each, kind: each.severity, note: each.fix })),
    ...waived.map(
      (each): Shown => ({ ...each, kind: "waived", note: `Waived by ${each.waivedBy}: ${each.waivedBecause}` }),
    ),
  ];
  const fails = findings.some(({ severity }) => severity === "error");
  const verdict = (
    <Badge tone={fails ? "danger" : "success"}>
      {fails ? "Fails" : "Passes"} · score {score}
    </Badge>
  );
  return (
    <Section title="Gate findings" count={findings.length} action={verdict}>
      {all.length === 0 ? (
        <Empty>The plan meets every check.</Empty>
      ) : (
        <ShortList first={20}>
          {keyed(all).map(([key, finding]) => (
            <Finding key={key} {...finding} />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
