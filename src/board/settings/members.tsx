import { useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { useAccount } from "../api/account.js";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { Member, Page } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Options, SelectField } from "../ui/fields.js";
import { Failure, Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";

const ROLES: Record<Member["role"], string> = {
  read: "Read: looks",
  write: "Write: plans and works",
  admin: "Admin: decides",
};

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
        <Options of={ROLES} />
      </SelectField>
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
      <span className="truncate">{email}</span>
      <Badge tone={role === "admin" ? "accent" : "neutral"}>{role}</Badge>
      <span className="grow muted nowrap">{isOwn ? "you" : !hasSignedIn && "not signed in yet"}</span>
      <DialogButton dialog={change}>Change role</DialogButton>
      <DialogButton dialog={remove}>Remove</DialogButton>
    </li>
  );
}

function NewMember(): ReactNode {
  const [email, setEmail] = useState("");
  const [role, setRole] = useState("write");
  const add = useAction(() => request("POST", "members", { body: { email, role } }));

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (!add.isPending) add.mutate(undefined, { onSuccess: () => setEmail("") });
  }

  return (
    <>
      <form className="row wrap" onSubmit={onSubmit}>
        <input
          className="grow"
          type="email"
          aria-label="Member's email"
          placeholder="The email that they sign in with"
          required
          value={email}
          onChange={(event) => setEmail(event.target.value)}
        />
        <select aria-label="Member's role" value={role} onChange={(event) => setRole(event.target.value)}>
          <Options of={ROLES} />
        </select>
        <button type="submit" className="button" aria-busy={add.isPending}>
          Add member
        </button>
      </form>
      <Failure error={add.error} />
    </>
  );
}

export function Members(): ReactNode {
  const hasProvider = useAccount().data?.provider !== undefined;
  const members = useQuery({ queryKey: ["members"], queryFn: () => request<Page<Member>>("GET", "members") });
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
