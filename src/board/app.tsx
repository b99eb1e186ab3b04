import type { ReactNode } from "react";
import { useRoute } from "wouter";
import { ConsentPage } from "./account/consent-page.js";
import { NoProject } from "./account/projects-page.js";
import { useAccount } from "./api/account.js";
import { SessionContext, useSessionQuery } from "./api/session.js";
import { Shell } from "./shell/shell.js";
import { SignIn } from "./shell/sign-in.js";
import { Loaded } from "./ui/loaded.js";

/** Nobody is signed in, or a person is who does not belong to this project. */
function Outside(): ReactNode {
  return (
    <Loaded query={useAccount()}>
      {({ person, provider }) => (person ? <NoProject person={person} /> : <SignIn provider={provider} />)}
    </Loaded>
  );
}

export function App(): ReactNode {
  const [asksConsent] = useRoute("/oauth/authorize");
  return (
    <Loaded query={useSessionQuery()}>
      {(session) =>
        session ? (
          <SessionContext value={session}>{asksConsent ? <ConsentPage /> : <Shell />}</SessionContext>
        ) : (
          <Outside />
        )
      }
    </Loaded>
  );
}
