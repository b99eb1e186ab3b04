import type { ReactNode } from "react";
import { request } from "../api/request.js";
import type { ConnectionInfo, Page } from "../api/types.js";
import { useResource } from "../api/use-tool.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { RoleBadge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { LastUsed } from "./tokens.js";

function Connection({ connection }: { connection: ConnectionInfo }): ReactNode {
  const { id, clientName, actsFor, returnsTo, role, lastUsedAt } = connection;
  const dialog = (
    <ActionDialog title="Revoke this client?" submit="Revoke" danger run={() => request("DELETE", `connections/${id}`)}>
      <p>
        <strong>{clientName}</strong> loses access at once. {actsFor} can connect it again.
      </p>
    </ActionDialog>
  );
  return (
    <li className="row">
      <div className="grow">
        <p className="row wrap">
          <span>
            <bdi>{clientName}</bdi>, for {actsFor}
          </span>
          <RoleBadge of={role} />
        </p>
        <small>
          <LastUsed at={lastUsedAt} /> · Returns to {returnsTo} · Its name is not verified
        </small>
      </div>
      <DialogButton dialog={dialog}>Revoke</DialogButton>
    </li>
  );
}

export function Connections(): ReactNode {
  const connections = useResource<Page<ConnectionInfo>>("connections");
  return (
    <Section title="Connected clients" count={connections.data?.total}>
      <Loaded query={connections}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>No client has been connected by URL.</Empty>
          ) : (
            <ul className="rows">
              {items.map((connection) => (
                <Connection key={connection.id} connection={connection} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
