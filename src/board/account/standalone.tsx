import "./account.css";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { signOut } from "../api/session.js";
import logo from "../logo.svg";
import { Failure } from "../ui/loaded.js";
import { WindowTitle } from "../ui/page.js";

/** A page outside any project, for someone who is signed in as `who`. */
export function Standalone({ title, who, children }: { title: string; who: string; children: ReactNode }): ReactNode {
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <main className="standalone">
      <WindowTitle title={title} />
      <div className="stack">
        <img src={logo} alt="" width="36" height="36" />
        <h1 className="headline">{title}</h1>
        {children}
        <div className="row signed-in">
          <p className="grow muted">Signed in as {who}</p>
          <button type="button" className="button quiet" onClick={() => leaving.mutate()}>
            Sign out
          </button>
        </div>
        <Failure error={leaving.error} />
      </div>
    </main>
  );
}
