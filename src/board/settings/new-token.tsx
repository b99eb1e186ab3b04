import { type FormEvent, type ReactNode, useState } from "react";
import { serverNow } from "../api/clock.js";
import { request } from "../api/request.js";
import type { IssuedToken, Role } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { Copyable } from "../ui/copyable.js";
import { Options } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";

const ROLES: Record<Role, string> = {
  read: "Read: looks",
  write: "Write: plans and works",
  ci: "CI: also reports checks and merges",
  admin: "Admin: decides",
};

const DAY_MS = 86_400_000;
const LIFETIMES = { 0: "Never expires", 7: "For 7 days", 30: "For 30 days", 90: "For 90 days", 365: "For a year" };

export function NewToken({ fixedRole }: { fixedRole?: Role }): ReactNode {
  const [name, setName] = useState("");
  const [role, setRole] = useState<string>(fixedRole ?? "write");
  const [days, setDays] = useState(0);
  const create = useAction(() => {
    const expiresAt = days > 0 ? new Date(serverNow() + days * DAY_MS) : undefined;
    return request<IssuedToken>("POST", "tokens", { body: { name, role, expiresAt } });
  });

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (!create.isPending) create.mutate(undefined, { onSuccess: () => setName("") });
  }

  return (
    <>
      <form className="row wrap" onSubmit={onSubmit}>
        <input
          className="grow"
          aria-label="Token name"
          placeholder="Who or what will use it"
          required
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        {!fixedRole && (
          <select aria-label="Role" value={role} onChange={(event) => setRole(event.target.value)}>
            <Options of={ROLES} />
          </select>
        )}
        <select aria-label="Lifetime" value={days} onChange={(event) => setDays(Number(event.target.value))}>
          <Options of={LIFETIMES} />
        </select>
        <button type="submit" className="button" aria-busy={create.isPending}>
          Create {fixedRole} token
        </button>
      </form>
      <Failure error={create.error} />
      {create.data && (
        <Copyable key={create.data.id} label="Copy it now: it is shown only once" text={create.data.token} />
      )}
    </>
  );
}
