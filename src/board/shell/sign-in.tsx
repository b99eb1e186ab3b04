import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { signIn } from "../api/session.js";
import logo from "../logo.svg";
import { TextField } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";

export function SignIn(): ReactNode {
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
        <TextField
          label="Project token"
          type="password"
          autoComplete="current-password"
          placeholder="spy_…"
          required
          autoFocus
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
        <Failure error={attempt.error} />
        <button type="submit" className="button primary" aria-busy={attempt.isPending}>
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
