import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { signIn } from "../api/session.js";
import type { Account, SignInFailure } from "../api/types.js";
import logo from "../logo.svg";
import { withQuery } from "../paths.js";
import { TextField } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";

const FAILURES: Record<SignInFailure, string> = {
  unreachable:
    "The identity provider cannot be reached. Try again, or tell the server's operator: its log has the cause.",
  refused: "The sign-in was cancelled, took too long or was refused. Try again; the server's log has the cause.",
  unverified: "Your identity provider does not say that your email is verified. Verify it there, and try again.",
};

function WithProvider({ host, signInUrl }: NonNullable<Account["provider"]>): ReactNode {
  const here = new URL(location.href);
  const failure = Object.entries(FAILURES).find(([name]) => name === here.searchParams.get("signInFailure"));
  here.searchParams.delete("signInFailure");
  return (
    <>
      <Failure error={failure ? new Error(failure[1]) : null} />
      <a className="button primary" href={withQuery(signInUrl, { returnTo: here.pathname + here.search })}>
        Continue with {host}
      </a>
    </>
  );
}

export function SignIn({ provider }: Pick<Account, "provider">): ReactNode {
  const [token, setToken] = useState("");
  // The token is forgotten with the form.
  const attempt = useMutation({ mutationFn: signIn, gcTime: 0 });
  return (
    <main className="sign-in">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <img src={logo} alt="" width="36" height="36" />
        <h1 className="headline">Sign in to Specyard</h1>
        {provider && <WithProvider {...provider} />}
        <TextField
          label="Project token"
          type="password"
          autoComplete="current-password"
          placeholder="spy_…"
          required
          autoFocus={!provider}
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
        <Failure error={attempt.error} />
        <button type="submit" className={provider ? "button" : "button primary"} aria-busy={attempt.isPending}>
          Sign in
        </button>
        <small>
          The server prints a project's tokens when it makes the project. For another, ask an admin, or on the server
          run <code>specyard token create me --role admin</code>.
        </small>
      </form>
    </main>
  );
}
