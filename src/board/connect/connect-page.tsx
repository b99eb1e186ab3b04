import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSpecifications } from "../api/queries.js";
import { useMay, useSession } from "../api/session.js";
import { NewToken } from "../settings/new-token.js";
import { Copyable } from "../ui/copyable.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { Tabs } from "../ui/tabs.js";

const FIRST_PROMPT = "Use Specyard to plan a password reset feature, then work through its tickets.";

function FirstPlan(): ReactNode {
  const specifications = useSpecifications().data;
  if (!specifications) return null;
  return (
    <p className="muted" role="status">
      {specifications.length === 0 ? (
        "Waiting for the first specification. This page will notice it."
      ) : (
        <>
          This project has a plan. <Link href="/">Go to the overview</Link>
        </>
      )}
    </p>
  );
}

export function ConnectPage({ client }: { client?: string }): ReactNode {
  const { clients, publicUrl } = useSession();
  const isAdmin = useMay("admin");
  const chosen = client === undefined ? clients[0] : clients.find(({ name }) => name === client);
  if (!chosen) return <NotFound what="client" />;
  const tabs = clients.map(({ name, title }) => ({ title, href: `/connect/${name}`, current: name === chosen.name }));
  return (
    <Page title="Connect">
      <div className="content">
        <div className="stack tight">
          <h2 className="headline">Connect your agents</h2>
          <p className="muted">Every agent that you connect shares this project's backlog.</p>
        </div>
        <Section title="By URL">
          <div className="stack">
            <p className="muted">
              Add this as an MCP server in your client. It opens a browser, where you pick the project and agree. No
              token is needed.
            </p>
            <Copyable label="The server's address" text={`${publicUrl}/mcp`} />
          </div>
        </Section>
        <Section title="Or with a token, where there is no browser">
          <div className="stack">
            <Tabs label="Client" tabs={tabs} />
            <Copyable key={chosen.name} label={chosen.file} text={chosen.content} />
            <p className="muted">The file holds no secret, so it can be committed.</p>

            <p className="muted">
              {chosen.tokenAdvice} {!isAdmin && "An admin of this project can make one."}
            </p>
            {isAdmin && <NewToken fixedRole="write" />}
          </div>
        </Section>
        <Section title="Then ask for a plan">
          <div className="stack">
            <Copyable label="A first prompt" text={FIRST_PROMPT} />
            <FirstPlan />
          </div>
        </Section>
      </div>
    </Page>
  );
}
