import { dump } from "js-yaml";
import type { ReactNode } from "react";
import { ApiError } from "../api/api-error.js";
import { FieldError } from "../api/explain.js";
import { request } from "../api/request.js";
import { useMay, useSession } from "../api/session.js";
import type { Policy } from "../api/types.js";
import { Copyable } from "../ui/copyable.js";
import { ActionForm } from "../ui/form.js";
import { Section } from "../ui/page.js";
import { policyOf, readPolicy } from "./policy.js";
import { type Draft, draftOf, partsChanged, placeOf, policyFrom } from "./policy-draft.js";
import { AcceptedChanges, Severities } from "./policy-rows.js";
import { SaveBar } from "./save-bar.js";
import { Setting } from "./setting.js";
import { useDraft } from "./use-draft.js";

/** `base` is the policy that stood when the editing began. */
interface Editing {
  base: Policy;
  draft: Draft;
}

function atItsField(error: unknown): never {
  const problem = error instanceof ApiError ? error.details.issues?.[0]?.problem : undefined;
  if (!problem) throw error;
  throw new FieldError(...(placeOf(problem) ?? ["", problem]));
}

/** Another admin's change to another part of the policy stays. One to the same part is never overwritten unseen. */
async function save(editing: Editing): Promise<Editing> {
  const { base, draft } = editing;
  const typed = policyFrom(draft);
  const standing = await readPolicy();
  const edited = partsChanged(base, typed);
  const differing = partsChanged(standing, typed);
  if (partsChanged(base, standing).some((part) => edited.includes(part) && differing.includes(part))) {
    throw new Error(
      "Someone else has changed this part of the policy, so nothing was saved. Discard yours to see theirs.",
    );
  }
  const policy = { ...standing, ...Object.fromEntries(edited.map((part) => [part, typed[part]])) };
  await request("PATCH", "project", { body: { settings: { policy } } }).catch(atItsField);
  return editing;
}

function Excuses({ draft, edit }: { draft: Draft; edit(change: Partial<Draft>): void }): ReactNode {
  const bound = (name: "exclude" | "unstable" | "minimumDays") => ({
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => edit({ [name]: target.value }),
  });
  return (
    <Section title="What may break">
      <div className="settings roomy">
        <Setting
          name="exclude"
          title="Excluded operations"
          hint="One path on each line. * stands for text within a segment, and ** for any segments."
        >
          {(control) => (
            <textarea
              {...control}
              {...bound("exclude")}
              rows={3}
              spellCheck={false}
              placeholder="Such as /internal/**"
            />
          )}
        </Setting>
        <Setting
          name="unstable"
          title="Unstable levels"
          hint="The values of x-stability-level with which an operation may break."
        >
          {(control) => <input {...control} {...bound("unstable")} placeholder="Such as draft, alpha" />}
        </Setting>
        <Setting
          name="sunset"
          title="Removal after a sunset"
          hint="What is deprecated may go once its x-sunset has passed."
        >
          {(control) => (
            <input
              type="checkbox"
              {...control}
              checked={draft.hasSunset}
              onChange={({ target }) => edit({ hasSunset: target.checked })}
            />
          )}
        </Setting>
        {draft.hasSunset && (
          <Setting
            name="minimumDays"
            title="Days of notice"
            hint="A new sunset that is nearer than this is a breaking change."
          >
            {(control) => <input type="number" min={0} {...control} {...bound("minimumDays")} placeholder="0" />}
          </Setting>
        )}
      </div>
    </Section>
  );
}

export function PolicySettings(): ReactNode {
  const stored = policyOf(useSession().project.settings);
  const unsaved = useDraft<Editing>();
  const editing = unsaved.value ?? { base: stored, draft: draftOf(stored) };
  const { base, draft } = editing;
  const edit = (change: Partial<Draft>): void => unsaved.edit({ base, draft: { ...draft, ...change } });
  const madeSince = (sent: Editing, now: Editing): Editing => ({ base: policyFrom(sent.draft), draft: now.draft });

  return (
    <>
      <ActionForm
        key={unsaved.key}
        className="sections"
        run={() => save(editing)}
        onDone={(sent) => unsaved.saved(sent, madeSince)}
      >
        <p className="muted">
          Which API changes the contract gate lets pass. An excused change needs no approval, and reports still show it.
        </p>
        <fieldset className="sections" disabled={!useMay("admin")}>
          <Excuses draft={draft} edit={edit} />
          <Severities rows={draft.severities} onEdit={(severities) => edit({ severities })} />
          <AcceptedChanges rows={draft.accept} onEdit={(accept) => edit({ accept })} />
        </fieldset>
        <SaveBar draft={unsaved} />
      </ActionForm>
      {Object.keys(stored).length > 0 && (
        <Section title="For a repository">
          <div className="stack">
            <p className="muted">
              A pipeline's check reads the repository's own policy. To keep it the same, copy this.
            </p>
            <Copyable
              label="specyard.yaml"
              text={dump({ policy: policyFrom(draftOf(stored)) }, { skipInvalid: true })}
            />
          </div>
        </Section>
      )}
    </>
  );
}
