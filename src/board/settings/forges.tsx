import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { request } from "../api/request.js";
import type { ForgeInfo, Page } from "../api/types.js";
import { useResource } from "../api/use-tool.js";
import { ticketPath } from "../paths.js";
import { Copyable } from "../ui/copyable.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Options, SelectField } from "../ui/fields.js";
import { ActionForm, FormFailure, SubmitButton } from "../ui/form.js";
import { keyed } from "../ui/keyed.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { Secret } from "./secret.js";

type Forge = ForgeInfo & { url: string };
type Delivery = { event: string; outcome: string; ticketIds: string[]; createdAt: string };

const NAMES: Record<Forge["provider"], string> = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea" };
const EVENTS: Record<Forge["provider"], string> = {
  github: "pull requests, pull request reviews, check runs, check suites and statuses",
  gitlab: "merge request events and pipeline events",
  gitea: "pull requests, their reviews and synchronisation, and statuses, as JSON",
};

function Deliveries({ id }: { id: string }): ReactNode {
  const deliveries = useResource<{ items: Delivery[] }>(`forges/${id}/deliveries`, {
    // A delivery that changes nothing is no event, and whoever sets a forge up comes back from its tab.
    refetchOnMount: "always",
    refetchOnWindowFocus: "always",
  });
  return (
    <div className="stack tight">
      <div className="row">
        <small className="grow">Last deliveries</small>
        <button
          type="button"
          className="button quiet"
          aria-busy={deliveries.isFetching}
          onClick={() => deliveries.refetch()}
        >
          Refresh
        </button>
      </div>
      <Loaded query={deliveries}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="muted">None yet. One with a wrong secret is not listed: look in the forge's own log.</p>
          ) : (
            <ShortList first={5}>
              {keyed(items).map(([key, { event, outcome, ticketIds, createdAt }]) => (
                <li key={key} className="row top">
                  <div className="grow">
                    <p className={ticketIds[0] ? undefined : "muted"}>
                      {ticketIds[0] ? (
                        <Link className="plain" href={ticketPath(ticketIds[0])}>
                          {outcome}
                        </Link>
                      ) : (
                        outcome
                      )}
                    </p>
                    <code className="muted">{event}</code>
                  </div>
                  <small>
                    <Ago at={createdAt} />
                  </small>
                </li>
              ))}
            </ShortList>
          )
        }
      </Loaded>
    </div>
  );
}

function ForgeRow({
  forge: { id, provider, url, createdAt },
  onRemoved,
}: {
  forge: Forge;
  onRemoved(): void;
}): ReactNode {
  const dialog = (
    <ActionDialog
      title="Remove this forge?"
      submit="Remove"
      danger
      run={() => request("DELETE", `forges/${id}`)}
      onDone={onRemoved}
    >
      <p>
        Deliveries from {NAMES[provider]} to <code>{url}</code> are then refused, and the past ones are forgotten.
        Remove the webhook there too.
      </p>
    </ActionDialog>
  );
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">
          <strong>{NAMES[provider]}</strong>{" "}
          <small>
            added <Ago at={createdAt} />
          </small>
        </p>
        <DialogButton dialog={dialog}>Remove</DialogButton>
      </div>
      <code className="muted">{url}</code>
      <Deliveries id={id} />
    </li>
  );
}

export function Forges(): ReactNode {
  const forges = useResource<Page<Forge>>("forges");
  const [added, setAdded] = useState<Forge & { secret: string }>();
  const add = (provider?: string) => request<Forge & { secret: string }>("POST", "forges", { body: { provider } });
  return (
    <Section title="Forges" count={forges.data?.total}>
      <div className="stack">
        <Loaded query={forges}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty>A forge's webhook tells the server of merges, reviews and checks as they happen.</Empty>
            ) : (
              <ul className="rows">
                {items.map((forge) => (
                  <ForgeRow
                    key={forge.id}
                    forge={forge}
                    onRemoved={() => forge.id === added?.id && setAdded(undefined)}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
        {added ? (
          <Secret title={`The secret for ${NAMES[added.provider]}.`} onDismiss={() => setAdded(undefined)}>
            <p className="muted">
              Add a webhook with these to each repository, or to the organisation. Have it send {EVENTS[added.provider]}
              .
            </p>
            <Copyable label="Address" text={added.url} />
            <Copyable label="Secret" text={added.secret} />
          </Secret>
        ) : (
          <ActionForm className="add-form" run={(typed) => add(typed("provider"))} onDone={setAdded}>
            <SelectField label="Provider" name="provider">
              <Options of={NAMES} />
            </SelectField>
            <SubmitButton look="plain">Add forge</SubmitButton>
            <FormFailure />
          </ActionForm>
        )}
      </div>
    </Section>
  );
}
