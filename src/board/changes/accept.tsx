import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { ShownChange } from "../api/types.js";
import { readPolicy } from "../settings/policy.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";

/** Adds one change to the policy's `accept`. */
export function AcceptButton({ change: { severity, fingerprint, message } }: { change: ShownChange }): ReactNode {
  if (!useMay("admin") || severity === "info") return null;

  async function accept(typed: Typed): Promise<unknown> {
    const policy = await readPolicy();
    const others = policy.accept?.filter((entry) => entry.fingerprint !== fingerprint) ?? [];
    const accepted = [...others, { fingerprint, reason: typed("reason"), until: typed("until") }];
    return request("PATCH", "project", { body: { settings: { policy: { ...policy, accept: accepted } } } });
  }

  const dialog = (
    <ActionDialog title="Accept this change in the policy?" submit="Accept" run={accept}>
      <p className="notice neutral">{message}</p>
      <TextField name="reason" label="Why it may pass" maxLength={1000} required />
      <TextField
        name="until"
        label="Until"
        type="date"
        hint="Optional. Till then, no ticket needs an approval for it."
      />
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Accept…
    </DialogButton>
  );
}
