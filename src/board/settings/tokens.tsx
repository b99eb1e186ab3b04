import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { Page, TokenInfo } from "../api/types.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { NewToken } from "./new-token.js";

function Token({ token }: { token: TokenInfo }): ReactNode {
  const isOwn = useSession().token.id === token.id;
  const dialog = (
    <ActionDialog title="Revoke this token?" submit="Revoke" danger run={() => request("DELETE", `tokens/${token.id}`)}>
      <p>
        Whatever uses <strong>{token.name}</strong> loses access at once. This cannot be undone.
      </p>
      {isOwn && <p className="notice warning">You signed in with this token, so you will be signed out.</p>}
    </ActionDialog>
  );
  return (
    <li className="row">
      <span className="truncate">{token.name}</span>
      <Badge tone={token.role === "admin" ? "accent" : "neutral"}>{token.role}</Badge>
      <span className="grow muted nowrap">{isOwn && "yours"}</span>
      <small className="wide-only">
        made <Ago at={token.createdAt} />
      </small>
      <DialogButton dialog={dialog}>Revoke</DialogButton>
    </li>
  );
}

export function Tokens(): ReactNode {
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => request<Page<TokenInfo>>("GET", "tokens") });
  return (
    <Section title="Tokens" count={tokens.data?.total}>
      <div className="stack">
        <Loaded query={tokens}>
          {({ items }) => (
            <ul className="rows">
              {items.map((token) => (
                <Token key={token.id} token={token} />
              ))}
            </ul>
          )}
        </Loaded>
        <NewToken />
      </div>
    </Section>
  );
}
