import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { serverNow } from "../api/clock.js";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { ListedAccess, Page, TokenInfo } from "../api/types.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { NewToken } from "./new-token.js";

export function LastUsed({ at }: { at?: string }): ReactNode {
  if (!at) return "No use seen";
  return (
    <>
      Used <Ago at={at} />
    </>
  );
}

const dayOf = (at: string): string => new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });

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
          <Badge tone={token.role === "admin" ? "accent" : "neutral"}>{token.role}</Badge>
          {hasExpired(token) && <Badge tone="danger">expired</Badge>}
          {isOwn && <small>yours</small>}
        </p>
        <small>
          <LastUsed at={token.lastUsedAt} /> ·{" "}
          {token.expiresAt ? `${hasExpired(token) ? "Expired" : "Expires"} ${dayOf(token.expiresAt)}` : "Never expires"}
        </small>
      </div>
      <DialogButton dialog={dialog}>Revoke</DialogButton>
    </li>
  );
}

/** Connected clients have a section of their own. */
async function readTokens(): Promise<Page<TokenInfo>> {
  const items = (await request<Page<ListedAccess>>("GET", "tokens")).items.filter(({ kind }) => kind === "token");
  return { items, total: items.length };
}

export function Tokens(): ReactNode {
  // Using a token is no event.
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: readTokens, refetchOnMount: "always" });
  const admins = tokens.data?.items.filter((token) => token.role === "admin" && !hasExpired(token));
  return (
    <Section title="Tokens" count={tokens.data?.total}>
      <div className="stack">
        <Loaded query={tokens}>
          {({ items }) => (
            <ul className="rows">
              {items.map((token) => (
                <Token key={token.id} token={token} isLastAdmin={admins?.length === 1 && admins[0] === token} />
              ))}
            </ul>
          )}
        </Loaded>
        <NewToken />
      </div>
    </Section>
  );
}
