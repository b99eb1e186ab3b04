import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { applyTheme, savedTheme, THEMES } from "../shell/theme.js";
import { Options } from "../ui/fields.js";
import { Page, Section } from "../ui/page.js";
import { Connections } from "./connections.js";
import { Members } from "./members.js";
import { ProjectSettings } from "./project-settings.js";
import { Setting } from "./setting.js";
import { Tokens } from "./tokens.js";
import { Webhooks } from "./webhooks.js";

export function SettingsPage(): ReactNode {
  const isAdmin = useMay("admin");
  return (
    <Page title="Settings">
      <div className="content">
        <ProjectSettings />
        {isAdmin && <Members />}
        {isAdmin && <Tokens />}
        <Connections />
        {isAdmin && <Webhooks />}
        <Section title="This browser">
          <div className="settings">
            <Setting title="Theme" hint="Light, dark, or as your system has it.">
              <select defaultValue={savedTheme()} onChange={(event) => applyTheme(event.target.value)}>
                <Options of={THEMES} />
              </select>
            </Setting>
          </div>
        </Section>
      </div>
    </Page>
  );
}
