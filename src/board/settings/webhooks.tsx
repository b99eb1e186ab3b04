import { type ReactNode, useState } from "react";
import { request } from "../api/request.js";
import type { Page, WebhookInfo } from "../api/types.js";
import { useAction, useResource } from "../api/use-tool.js";
import { Copyable } from "../ui/copyable.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Options, SelectField, TextField } from "../ui/fields.js";
import { ActionForm, FormFailure, SubmitButton, type Typed } from "../ui/form.js";
import { Empty, Failure, Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { blame } from "./blame.js";
import { clearSent } from "./clear-sent.js";
import { Secret } from "./secret.js";

const FORMATS: Record<WebhookInfo["format"], string> = { slack: "Slack or Mattermost", json: "Signed JSON" };
const EVENTS = { "attention.raised": "When a person is needed", "*": "Every event" };
const EVENT_WORDS = new Map(Object.entries(EVENTS));
/** A delivery is no event, so nothing else would show that a failing one has gone through. */
const RETRY_REFRESH_MS = 10_000;

function Webhook({ webhook: { id, host, format, events, lastResult, retryAt } }: { webhook: WebhookInfo }): ReactNode {
  const test = useAction(() => request("POST", `webhooks/${id}/test`));
  const dialog = (
    <ActionDialog title="Delete this webhook?" submit="Delete" danger run={() => request("DELETE", `webhooks/${id}`)}>
      <p>
        <strong>{host}</strong> is sent nothing more, not even what still waits for it.
      </p>
    </ActionDialog>
  );
  return (
    <li className="row wrap">
      <div className="grow named">
        <p className="row wrap">
          <span>{host}</span>
          {lastResult && (
            <Badge tone={lastResult.ok ? "success" : "danger"}>{lastResult.ok ? "delivered" : "failed"}</Badge>
          )}
        </p>
        <small>
          {FORMATS[format]} · {events.map((event) => EVENT_WORDS.get(event) ?? event).join(", ")}
        </small>
        <small role="status">
          {lastResult ? (
            <>
              <Ago at={lastResult.at} />: {lastResult.message} {retryAt && "It will be tried again."}
            </>
          ) : (
            "Nothing has been sent yet."
          )}
        </small>
        <Failure error={test.error} />
      </div>
      <div className="actions">
        <button
          type="button"
          className="button"
          aria-busy={test.isPending}
          onClick={() => test.isPending || test.mutate()}
        >
          Send a test
        </button>
        <DialogButton dialog={dialog}>Delete</DialogButton>
      </div>
    </li>
  );
}

function NewWebhook(): ReactNode {
  const [secret, setSecret] = useState<string>();

  /** Gives the secret where it is of use: a chat checks no signature. */
  async function create(typed: Typed): Promise<{ url?: string; secret?: string }> {
    const body = { url: typed("url"), format: typed("format"), events: [typed("events")] };
    const created = await request<{ secret: string }>("POST", "webhooks", { body }).catch(blame("url"));
    return { url: body.url, secret: body.format === "json" ? created.secret : undefined };
  }

  if (secret) {
    return (
      <Secret title="The webhook's signing secret." onDismiss={() => setSecret(undefined)}>
        <Copyable label="Secret" text={secret} />
      </Secret>
    );
  }
  return (
    <ActionForm
      className="add-form"
      run={create}
      onDone={(created, form) => {
        clearSent(form, "url", created.url);
        setSecret(created.secret);
      }}
    >
      <TextField label="Webhook address" name="url" type="url" placeholder="https://…" required />
      <SelectField label="Format" name="format">
        <Options of={FORMATS} />
      </SelectField>
      <SelectField label="Events" name="events">
        <Options of={EVENTS} />
      </SelectField>
      <SubmitButton look="plain">Add webhook</SubmitButton>
      <FormFailure />
    </ActionForm>
  );
}

export function Webhooks(): ReactNode {
  const webhooks = useResource<Page<WebhookInfo>>("webhooks", {
    refetchOnMount: "always",
    refetchOnWindowFocus: "always",
    refetchInterval: ({ state }) => (state.data?.items.some(({ retryAt }) => retryAt) ? RETRY_REFRESH_MS : false),
  });
  return (
    <Section title="Notifications" count={webhooks.data?.total}>
      <div className="stack">
        <Loaded query={webhooks}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty>Add a webhook to hear when an agent waits for a person.</Empty>
            ) : (
              <ul className="rows">
                {items.map((webhook) => (
                  <Webhook key={webhook.id} webhook={webhook} />
                ))}
              </ul>
            )
          }
        </Loaded>
        <NewWebhook />
      </div>
    </Section>
  );
}
