import type { ReactNode } from "react";
import { SessionContext, useSessionQuery } from "./api/session.js";
import { Shell } from "./shell/shell.js";
import { SignIn } from "./shell/sign-in.js";
import { Loaded } from "./ui/loaded.js";

export function App(): ReactNode {
  return (
    <Loaded query={useSessionQuery()}>
      {(session) =>
        session ? (
          <SessionContext value={session}>
            <Shell />
          </SessionContext>
        ) : (
          <SignIn />
        )
      }
    </Loaded>
  );
}
