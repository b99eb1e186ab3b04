import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { useMay, useSession } from "../api/session.js";
import type { Settings } from "../api/types.js";
import { Options } from "../ui/fields.js";
import { ActionForm } from "../ui/form.js";
import { Section } from "../ui/page.js";
import { SaveBar } from "./save-bar.js";
import { type Control, Setting } from "./setting.js";
import { useDraft } from "./use-draft.js";

type Name = Exclude<keyof Settings, "policy"> | "name";
type Value = string | boolean;
type Edits = Partial<Record<Name, Value>>;

interface Row {
  group: (typeof GROUPS)[number];
  title: string;
  hint: string;
  choices?: Record<string, string>;
  /** For a number. */
  max?: number;
}

const GROUPS = ["Project", "Gates", "Claims"] as const;

const APPROVERS: Record<Settings["reviewApprover"], string> = { admin: "Admins", write: "Admins and agents" };
const ORDERS: Record<Settings["claimOrder"], string> = {
  complexity: "Smallest first",
  priority: "Most urgent first",
  critical_path: "Longest chain first",
};

const gate = (title: string, hint: string): Row => ({ group: "Gates", title, hint });

/** A setting that the server gains is a type error until it has a row. */
const ROWS: Record<Name, Row> = {
  name: { group: "Project", title: "Name", hint: "Shown on the board and to agents." },
  planningGate: gate("Planning gate", "A plan with an unwaived error cannot leave planning."),
  completionGate: gate("Completion gate", "A ticket is done only with its criteria validated and its tests passed."),
  contractGate: gate("Contract gate", "A breaking change to a guarded API document needs an admin's approval."),
  mergeGate: gate(
    "Merge gate",
    "A ticket is done only once it is merged. Repositories says how the server hears of that.",
  ),
  reviewGate: gate("Review gate", "A specification whose tickets are all done waits for a review."),
  reviewApprover: { ...gate("Review approvers", "Who may approve a finished specification."), choices: APPROVERS },
  claimOrder: {
    group: "Claims",
    title: "Order of claims",
    hint: "Which ready ticket an agent gets, unless it asks for another order.",
    choices: ORDERS,
  },
  leaseSeconds: {
    group: "Claims",
    title: "Lease, in seconds",
    hint: "How long a claim lasts after its holder's last call.",
    max: 31_536_000,
  },
  maxAttempts: {
    group: "Claims",
    title: "Attempts",
    hint: "After this many failures a ticket is blocked, and needs a person.",
    max: 1000,
  },
};

const NAMES = Object.keys(ROWS) as Name[];

function Input(props: Control & { row: Row; value: Value | number; onEdit(value: Value): void }): ReactNode {
  const { row, value, onEdit, ...control } = props;
  if (typeof value === "boolean") {
    return <input type="checkbox" {...control} checked={value} onChange={({ target }) => onEdit(target.checked)} />;
  }
  const bound = { ...control, value, onChange: ({ target }: { target: { value: string } }) => onEdit(target.value) };
  if (!row.choices) return <input required {...bound} {...(row.max && { type: "number", min: 1, max: row.max })} />;
  return (
    <select {...bound}>
      <Options of={row.choices} />
    </select>
  );
}

/** Only what was edited is sent, so that another admin's change to something else stays. */
async function save(edits: Edits): Promise<Edits> {
  const edited = NAMES.filter((name) => name in edits);
  const { name, ...settings } = Object.fromEntries(
    edited.map((each) => [each, ROWS[each].max ? Number(edits[each]) : edits[each]]),
  );
  if (edited.length > 0) await request("PATCH", "project", { body: { name, settings } });
  return edits;
}

export function ProjectSettings(): ReactNode {
  const { project } = useSession();
  const isAdmin = useMay("admin");
  const draft = useDraft<Edits>();
  const edits = draft.value ?? {};
  const values = { name: project.name, ...project.settings, ...edits };

  function madeSince(sent: Edits, now: Edits): Edits {
    const later = NAMES.filter((name) => name in now && now[name] !== sent[name]);
    return Object.fromEntries(later.map((name) => [name, now[name]]));
  }

  return (
    <ActionForm
      key={draft.key}
      className="sections"
      run={() => save(edits)}
      onDone={(sent) => draft.saved(sent, madeSince)}
    >
      {GROUPS.map((group) => (
        <Section key={group} title={group}>
          <fieldset className="settings" disabled={!isAdmin}>
            {NAMES.filter((name) => ROWS[name].group === group).map((name) => (
              <Setting key={name} name={name} title={ROWS[name].title} hint={ROWS[name].hint}>
                {(control) => (
                  <Input
                    {...control}
                    row={ROWS[name]}
                    value={values[name]}
                    onEdit={(value) => draft.edit({ ...edits, [name]: value })}
                  />
                )}
              </Setting>
            ))}
          </fieldset>
        </Section>
      ))}
      <SaveBar draft={draft} />
    </ActionForm>
  );
}
