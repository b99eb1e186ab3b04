import type { ReactNode } from "react";
import { serverNow } from "../api/clock.js";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { ListedAccess, Page, TokenInfo } from "../api/types.js";
import { useResource } from "../api/use-tool.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { Badge, RoleBadge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { dayInWords } from "../words.js";
import { NewToken } from "./new-token.js";

export function LastUsed({ at }: { at?: string }): ReactNode {
  if (!at) return "No use seen";
  return (
    <>
      Used <Ago at={at} />
    </>
  );
}

const hasExpired = ({ expiresAt }: TokenInfo): boolean =>
  expiresAt !== undefined && Date.parse(expiresAt) <= serverNow();

function Token({ token, isLastAdmin }: { token: TokenInfo; isLastAdmin: boolean }): ReactNode {
  const isOwn = useSession().token.id === token.id;
  const dialog = (
    <ActionDialog title="Revoke this token?" submit="Revoke" danger run={() => request("DELETE", `tokens/${token.id}`)}>
      <p>
        Whatever uses <strong>{token.name}</strong>, or was connected with it, loses access at once. This cannot be
        undone.
      </p>
      {isOwn && <p className="notice warning">You signed in with this token, so you will be signed out.</p>}
      {isLastAdmin && (
        <p className="notice warning">
          This is the last admin token. Unless a member is an admin, only the server's operator can make another.
        </p>
      )}
    </ActionDialog>
  );
  return (
    <li className="row">
      <div className="grow">
        <p className="row wrap">
          <span>{token.name}</span>
          <RoleBadge of={token.role} />
          {hasExpired(token) && <Badge tone="danger">expired</Badge>}
          {isOwn && <small>yours</small>}
        </p>
        <small>
          <LastUsed at={token.lastUsedAt} /> ·{" "}
          {token.expiresAt
            ? `${hasExpired(token) ? "Expired" : "Expires"} ${dayInWords(token.expiresAt)}`
            : "Never expires"}
        </small>
      </div>
      <DialogButton dialog={dialog}>Revoke</DialogButton>
    </li>
  );
}

export function Tokens(): ReactNode {
  // Using a token is no event.
  const access = useResource<Page<ListedAccess>>("tokens", { refetchOnMount: "always" });
  // Connected clients have a section of their own.
  const tokens = access.data?.items.filter(({ kind }) => kind === "token") ?? [];
  const admins = tokens.filter((token) => token.role === "admin" && !hasExpired(token));
  return (
    <Section title="Tokens" count={tokens.length}>
      <div className="stack">
        <Loaded query={access}>
          {() => (
            <ul className="rows">
              {tokens.map((token) => (
                <Token key={token.id} token={token} isLastAdmin={admins.length === 1 && admins[0] === token} />
              ))}
            </ul>
          )}
        </Loaded>
        <NewToken />
      </div>
    </Section>
  );
}
