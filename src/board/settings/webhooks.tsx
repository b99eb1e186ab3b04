import { useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { request } from "../api/request.js";
import type { Page, WebhookInfo } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { Copyable } from "../ui/copyable.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Options } from "../ui/fields.js";
import { Empty, Failure, Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";

const FORMATS: Record<WebhookInfo["format"], string> = { slack: "Slack or Mattermost", json: "Signed JSON" };
const EVENTS = { "attention.raised": "When a person is needed", "*": "Every event" };
/** A delivery is no event, so nothing else would show its result. */
const REFRESH_MS = 5000;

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
      <div className="grow">
        <div className="truncate">{host}</div>
        <small>
          {FORMATS[format]} · {events.includes("*") ? "every event" : events.join(", ")}
        </small>
        <small className="clamp" role="status">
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
      {lastResult && (
        <Badge tone={lastResult.ok ? "success" : "danger"}>{lastResult.ok ? "delivered" : "failed"}</Badge>
      )}
      <button
        type="button"
        className="button"
        aria-busy={test.isPending}
        onClick={() => test.isPending || test.mutate()}
      >
        Send a test
      </button>
      <DialogButton dialog={dialog}>Delete</DialogButton>
    </li>
  );
}

function NewWebhook(): ReactNode {
  const [url, setUrl] = useState("");
  const create = useAction((body: { url: string; format: unknown; events: unknown[] }) =>
    request<{ id: string; secret: string }>("POST", "webhooks", { body }),
  );

  function onSubmit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const body = { url, format: form.get("format"), events: form.getAll("events") };
    if (!create.isPending) create.mutate(body, { onSuccess: () => setUrl("") });
  }

  return (
    <>
      <form className="row wrap" onSubmit={onSubmit}>
        <input
          className="grow"
          type="url"
          aria-label="Webhook address"
          placeholder="https://…"
          autoComplete="off"
          required
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
        <select aria-label="Format" name="format">
          <Options of={FORMATS} />
        </select>
        <select aria-label="Events" name="events">
          <Options of={EVENTS} />
        </select>
        <button type="submit" className="button" aria-busy={create.isPending}>
          Add webhook
        </button>
      </form>
      <Failure error={create.error} />
      {create.data && create.variables.format === "json" && (
        <Copyable key={create.data.id} label="Its signing secret, shown only once" text={create.data.secret} />
      )}
    </>
  );
}

export function Webhooks(): ReactNode {
  const webhooks = useQuery({
    queryKey: ["webhooks"],
    queryFn: () => request<Page<WebhookInfo>>("GET", "webhooks"),
    refetchInterval: ({ state }) => (state.data?.total ? REFRESH_MS : false),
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
