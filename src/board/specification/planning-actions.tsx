// The steps into planning and out of it.
import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { PlanningStatus, Specification } from "../api/types.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import { counted } from "../words.js";
import { inPlainWords } from "./finding-words.js";

const ERRORS_NAMED = 5;

async function complete(specificationId: string): Promise<void> {
  type Verdict = Pick<PlanningStatus, "findings"> & { passed: boolean };
  const { passed, findings } = await callTool<Verdict>("complete_planning_session", { specificationId });
  if (passed) return;
  const errors = findings.filter(({ severity }) => severity === "error");
  const named = errors.slice(0, ERRORS_NAMED).map((error) => `• ${inPlainWords(error).problem}`);
  throw new Error(
    [`The plan does not pass the gate yet. Mend or waive ${counted(errors.length, "error")}:`, ...named].join("\n"),
  );
}

function Start({ id }: Specification): ReactNode {
  const dialog = (
    <ActionDialog
      title="Start the planning?"
      submit="Start planning"
      run={() => callTool("start_planning_session", { specificationId: id })}
    >
      <p>You and your agents can then edit it, and add epics and tickets.</p>
    </ActionDialog>
  );
  return (
    <DialogButton look="primary" dialog={dialog}>
      Start planning…
    </DialogButton>
  );
}

function Complete({ id }: Specification): ReactNode {
  const dialog = (
    <ActionDialog title="Complete the planning?" submit="Complete planning" run={() => complete(id)}>
      <p>If the plan passes the gate, agents can claim its tickets at once.</p>
    </ActionDialog>
  );
  return (
    <DialogButton look="primary" dialog={dialog}>
      Complete planning…
    </DialogButton>
  );
}

function Reopen({ id }: Specification): ReactNode {
  const dialog = (
    <ActionDialog
      title="Reopen the planning?"
      submit="Reopen planning"
      run={(typed) => callTool("reopen_specification", { specificationId: id, reason: typed("reason") })}
    >
      <p>Agents that hold a ticket carry on. Nobody can claim another until the planning is complete again.</p>
      <TextArea name="reason" label="Reason" hint="Optional. It goes to the activity log." rows={2} />
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Reopen planning…</DialogButton>;
}

function Archive({ id }: Specification): ReactNode {
  const dialog = (
    <ActionDialog
      title="Archive this specification?"
      submit="Archive"
      danger
      run={() => callTool("review_specification", { action: "archive", specificationId: id })}
    >
      <p>Agents lose the tickets that they hold, and nothing in it can change until its planning is reopened.</p>
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Archive…
    </DialogButton>
  );
}

export function PlanningActions({ specification }: { specification: Specification }): ReactNode {
  const mayWrite = useMay("write");
  const isAdmin = useMay("admin");
  if (!mayWrite) return null;
  const { status } = specification;
  const Next = status === "draft" ? Start : status === "planning" ? Complete : Reopen;
  return (
    <div className="row wrap">
      <Next {...specification} />
      {isAdmin && status !== "archived" && <Archive {...specification} />}
    </div>
  );
}
