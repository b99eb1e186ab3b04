import { CircleSlash, CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSession } from "../api/session.js";
import type { PlanningStatus } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { changePlan } from "../ticket/calls.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import { keyed } from "../ui/keyed.js";
import { Empty } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { inPlainWords } from "./finding-words.js";

const ICONS = {
  error: <CircleX className="danger" role="img" aria-label="Error" />,
  warning: <TriangleAlert className="warning" role="img" aria-label="Warning" />,
  waived: <CircleSlash className="neutral" role="img" aria-label="Waived" />,
};

type Shown = Record<"specificationId" | "check" | "entityId" | "problem", string> & {
  kind: keyof typeof ICONS;
  advice?: string;
};

function WaiverButton({ specificationId, kind, check, entityId, problem }: Shown): ReactNode {
  const isWaived = kind === "waived";
  const dialog = (
    <ActionDialog
      title={isWaived ? "Take this waiver back?" : "Waive this finding?"}
      submit={isWaived ? "Take back" : "Waive"}
      run={(typed) =>
        changePlan(specificationId, isWaived ? "unjustify" : "justify", { entityId, check, reason: typed("reason") })
      }
    >
      <p>{problem}</p>
      {!isWaived && <TextArea name="reason" label="Why this is fine" hint="It stays on record." rows={2} required />}
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      {isWaived ? "Take back…" : "Waive…"}
    </DialogButton>
  );
}

function Finding({ finding, editable }: { finding: Shown; editable: boolean }): ReactNode {
  const { kind, entityId, problem, advice } = finding;
  return (
    <li className="row top">
      {ICONS[kind]}
      <div className="grow">
        <p>
          {entityId.startsWith("tkt_") ? (
            <Link className="plain" href={ticketPath(entityId)}>
              {problem}
            </Link>
          ) : (
            problem
          )}
        </p>
        <small>{advice}</small>
      </div>
      {editable && <WaiverButton {...finding} />}
    </li>
  );
}

export function Findings({ status, editable }: { status: PlanningStatus; editable: boolean }): ReactNode {
  const { specificationId, findings, waived, score } = status;
  const { planningGate } = useSession().project.settings;
  const all: Shown[] = [
    ...findings.map((each) => ({ ...each, ...inPlainWords(each), specificationId, kind: each.severity })),
    ...waived.map(
      (each): Shown => ({
        ...each,
        ...inPlainWords(each),
        specificationId,
        kind: "waived",
        advice: `Waived by ${each.waivedBy}: ${each.waivedBecause}`,
      }),
    ),
  ];
  const fails = findings.some(({ severity }) => severity === "error");
  const verdict = planningGate ? (
    <Badge tone={fails ? "danger" : "success"}>
      {fails ? "Fails" : "Passes"} · score {score}
    </Badge>
  ) : (
    <Badge>The gate is off · score {score}</Badge>
  );
  return (
    <Section title="Gate findings" count={findings.length} action={verdict}>
      {all.length === 0 ? (
        <Empty>The plan meets every check.</Empty>
      ) : (
        <ShortList first={20}>
          {keyed(all).map(([key, finding]) => (
            <Finding key={key} finding={finding} editable={editable} />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
