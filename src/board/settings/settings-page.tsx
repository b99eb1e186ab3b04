import "./settings.css";
import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { applyTheme, savedTheme, THEMES } from "../shell/theme.js";
import { Options } from "../ui/fields.js";
import { Empty } from "../ui/loaded.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { Tabs } from "../ui/tabs.js";
import { Connections } from "./connections.js";
import { Forges } from "./forges.js";
import { Members } from "./members.js";
import { PolicySettings } from "./policy-settings.js";
import { ProjectSettings } from "./project-settings.js";
import { Repositories } from "./repositories.js";
import { Setting } from "./setting.js";
import { Tokens } from "./tokens.js";
import { Webhooks } from "./webhooks.js";

function General(): ReactNode {
  return (
    <>
      <ProjectSettings />
      <Section title="This browser">
        <div className="settings">
          <Setting title="Theme" hint="Light, dark, or as your system has it." name="theme">
            {(control) => (
              <select {...control} defaultValue={savedTheme()} onChange={(event) => applyTheme(event.target.value)}>
                <Options of={THEMES} />
              </select>
            )}
          </Setting>
        </div>
      </Section>
    </>
  );
}

export default function SettingsPage({ params: { tab = "" } }: { params: { tab?: string } }): ReactNode {
  const isAdmin = useMay("admin");
  const views = [
    { name: "", title: "General", view: <General /> },
    { name: "policy", title: "Policy", view: <PolicySettings /> },
    {
      name: "repositories",
      title: "Repositories",
      view: (
        <>
          <Repositories />
          {isAdmin && <Forges />}
        </>
      ),
    },
    {
      name: "access",
      title: "Access",
      view: (
        <>
          {isAdmin && <Members />}
          {isAdmin && <Tokens />}
          <Connections />
        </>
      ),
    },
    { name: "notifications", title: "Notifications", view: isAdmin && <Webhooks /> },
  ];
  const chosen = views.find(({ name }) => name === tab);
  if (!chosen) return <NotFound what="page" />;
  const tabs = views
    .filter(({ view }) => view)
    .map(({ name, title }) => ({ title, href: `/settings${name && `/${name}`}`, current: name === tab }));
  return (
    <Page title="Settings">
      <div className="toolbar">
        <Tabs label="Settings" tabs={tabs} />
      </div>
      <div key={tab} className="content">
        {chosen.view || <Empty>Only an admin can see this.</Empty>}
      </div>
    </Page>
  );
}
