import { type FormEvent, type ReactNode, useState } from "react";
import { request } from "../api/request.js";
import { useMay, useSession } from "../api/session.js";
import type { Settings } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { Options } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import { Setting } from "./setting.js";

const GATES = [
  ["planningGate", "Planning gate", "A plan with an unwaived error cannot leave planning."],
  ["completionGate", "Completion gate", "A ticket is done only with its criteria validated and its tests passed."],
  ["contractGate", "Contract gate", "A breaking change to a guarded API document needs an admin's approval."],
  ["reviewGate", "Review gate", "A specification whose tickets are all done waits for a review."],
] as const satisfies [keyof Settings, string, string][];

const APPROVERS: Record<Settings["reviewApprover"], string> = { admin: "Admins", write: "Admins and agents" };

type Edits = Partial<Record<keyof Settings | "name", string | boolean>>;

function save({ name, leaseSeconds, ...settings }: Edits): Promise<unknown> {
  const lease = leaseSeconds === undefined ? {} : { leaseSeconds: Number(leaseSeconds) };
  return request("PATCH", "project", { body: { name, settings: { ...settings, ...lease } } });
}

export function ProjectSettings(): ReactNode {
  const { project } = useSession();
  const isAdmin = useMay("admin");
  // Only what was edited is sent, so that another admin's change to something else stays.
  const [edits, setEdits] = useState<Edits>({});
  const saving = useAction(save);
  const values = { name: project.name, ...project.settings, ...edits };
  const isEdited = Object.keys(edits).length > 0;
  const bound = (name: keyof Edits) => ({
    value: String(values[name]),
    onChange: ({ target }: { target: { value: string } }) => setEdits({ ...edits, [name]: target.value }),
  });

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (isEdited) saving.mutate(edits, { onSuccess: () => setEdits({}) });
  }

  return (
    <Section title="Project">
      <form className="stack" onSubmit={onSubmit}>
        <fieldset className="settings" disabled={!isAdmin}>
          <Setting title="Name" hint="Shown on the board and to agents.">
            <input required {...bound("name")} />
          </Setting>
          {GATES.map(([gate, title, hint]) => (
            <Setting key={gate} title={title} hint={hint}>
              <input
                type="checkbox"
                checked={values[gate] === true}
                onChange={({ target }) => setEdits({ ...edits, [gate]: target.checked })}
              />
            </Setting>
          ))}
          <Setting title="Review approvers" hint="Who may approve a finished specification.">
            <select {...bound("reviewApprover")}>
              <Options of={APPROVERS} />
            </select>
          </Setting>
          <Setting title="Lease, in seconds" hint="How long a claim lasts after its holder's last call.">
            <input type="number" min={1} required {...bound("leaseSeconds")} />
          </Setting>
        </fieldset>
        <Failure error={saving.error} />
        <div className="actions">
          <small role="status">
            {isAdmin ? saving.isSuccess && !isEdited && "Saved" : "Only an admin can change these."}
          </small>
          {isAdmin && (
            <button type="submit" className={isEdited ? "button primary" : "button"} aria-busy={saving.isPending}>
              Save changes
            </button>
          )}
        </div>
      </form>
    </Section>
  );
}
