import type { ReactNode } from "react";
import { useAccount } from "../api/account.js";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { Member, Page } from "../api/types.js";
import { useResource } from "../api/use-tool.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Options, SelectField, TextField } from "../ui/fields.js";
import { ActionForm, FormFailure, SubmitButton, type Typed } from "../ui/form.js";
import { Loaded } from "../ui/loaded.js";
import { RoleBadge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ROLES } from "../words.js";
import { blame } from "./blame.js";
import { clearSent } from "./clear-sent.js";

const MEMBER_ROLES: Record<Member["role"], string> = { read: ROLES.read, write: ROLES.write, admin: ROLES.admin };

function MemberRow({
  member: { id, email, role, hasSignedIn },
  admins,
}: {
  member: Member;
  admins: number;
}): ReactNode {
  const isOwn = useSession().token.id === id;
  const warning = role === "admin" && admins === 1 && (
    <p className="notice warning">
      This is the last admin among the members. Without one, only an admin token can manage the project.
    </p>
  );
  const change = (
    <ActionDialog
      title={`Change the role of ${email}`}
      submit="Change"
      run={(typed) => request("PATCH", `members/${id}`, { body: { role: typed("role") } })}
    >
      <SelectField label="Role" name="role" defaultValue={role}>
        <Options of={MEMBER_ROLES} />
      </SelectField>
      {isOwn && <p className="muted">This is you. With another role, you cannot change it back yourself.</p>}
      {warning}
    </ActionDialog>
  );
  const remove = (
    <ActionDialog title="Remove this member?" submit="Remove" danger run={() => request("DELETE", `members/${id}`)}>
      <p>
        <strong>{email}</strong> and their connected clients lose this project at once. Tokens that they know keep
        working until you revoke them.
      </p>
      {warning}
    </ActionDialog>
  );
  return (
    <li className="row wrap">
      <p className="row wrap grow named">
        <span>{email}</span>
        <RoleBadge of={role} />
        <small>{isOwn ? "you" : !hasSignedIn && "not signed in yet"}</small>
      </p>
      <div className="actions">
        <DialogButton dialog={change}>Change role</DialogButton>
        <DialogButton dialog={remove}>Remove</DialogButton>
      </div>
    </li>
  );
}

async function add(typed: Typed): Promise<string | undefined> {
  const body = { email: typed("email"), role: typed("role") };
  await request("POST", "members", { body }).catch(blame("email"));
  return body.email;
}

function NewMember(): ReactNode {
  return (
    <ActionForm className="add-form" run={add} onDone={(email, form) => clearSent(form, "email", email)}>
      <TextField
        label="Member's email"
        name="email"
        type="email"
        placeholder="The one that they sign in with"
        required
      />
      <SelectField label="Member's role" name="role" defaultValue="write">
        <Options of={MEMBER_ROLES} />
      </SelectField>
      <SubmitButton look="plain">Add member</SubmitButton>
      <FormFailure />
    </ActionForm>
  );
}

export function Members(): ReactNode {
  const hasProvider = useAccount().data?.provider !== undefined;
  const members = useResource<Page<Member>>("members");
  if (!hasProvider && !members.data?.total) return null;
  return (
    <Section title="Members" count={members.data?.total}>
      <div className="stack">
        <Loaded query={members}>
          {({ items }) =>
            items.length > 0 && (
              <ul className="rows">
                {items.map((member) => (
                  <MemberRow
                    key={member.id}
                    member={member}
                    admins={items.filter(({ role }) => role === "admin").length}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
        <NewMember />
      </div>
    </Section>
  );
}
