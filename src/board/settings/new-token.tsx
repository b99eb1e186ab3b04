import "./settings.css";
import { type ReactNode, useRef, useState } from "react";
import { serverNow } from "../api/clock.js";
import { request } from "../api/request.js";
import type { IssuedToken, Role } from "../api/types.js";
import { Copyable } from "../ui/copyable.js";
import { Options, SelectField, TextField } from "../ui/fields.js";
import { ActionForm, FormFailure, SubmitButton, type Typed } from "../ui/form.js";
import { ROLES } from "../words.js";
import { Secret } from "./secret.js";

const DAY_MS = 86_400_000;
const LIFETIMES = { 0: "Never", 7: "In 7 days", 30: "In 30 days", 90: "In 90 days", 365: "In a year" };

export function NewToken({ fixedRole }: { fixedRole?: Role }): ReactNode {
  const [issued, setIssued] = useState<IssuedToken>();
  // A second try must ask for the same expiry, or it would count as another request.
  const firstTry = useRef<number>(undefined);

  function create(typed: Typed): Promise<IssuedToken> {
    firstTry.current ??= serverNow();
    const days = Number(typed("expiresAt"));
    const expiresAt = days > 0 ? new Date(firstTry.current + days * DAY_MS) : undefined;
    return request("POST", "tokens", { body: { name: typed("name"), role: fixedRole ?? typed("role"), expiresAt } });
  }

  function show(token: IssuedToken): void {
    firstTry.current = undefined;
    setIssued(token);
  }

  if (issued) {
    return (
      <Secret title={`The ${issued.role} token ${issued.name}.`} onDismiss={() => setIssued(undefined)}>
        <Copyable label="Token" text={issued.token} />
      </Secret>
    );
  }
  return (
    <ActionForm className="add-form" run={create} onDone={show}>
      <TextField label="Token name" name="name" placeholder="Who or what will use it" required />
      {!fixedRole && (
        <SelectField label="Role" name="role" defaultValue="write">
          <Options of={ROLES} />
        </SelectField>
      )}
      <SelectField label="Expires" name="expiresAt">
        <Options of={LIFETIMES} />
      </SelectField>
      <SubmitButton look="plain">Create {fixedRole} token</SubmitButton>
      <FormFailure />
    </ActionForm>
  );
}
