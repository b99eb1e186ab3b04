import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useAccount } from "../api/account.js";
import { request } from "../api/request.js";
import { useSession } from "../api/session.js";
import type { ConsentQuestion } from "../api/types.js";
import { withQuery } from "../paths.js";
import { SelectField } from "../ui/fields.js";
import { Failure, Loaded } from "../ui/loaded.js";
import { Standalone } from "./standalone.js";

const MAY = { read: "Read the project", write: "Read, plan and work on tickets. It cannot administer the project." };

function Facts({ question, mayWrite }: { question: ConsentQuestion; mayWrite: boolean }): ReactNode {
  const { clientName, describedBy, returnsTo, isLocal, role } = question;
  return (
    <dl className="consent-facts">
      <dt>Calls itself</dt>
      <dd>
        <bdi>{clientName}</bdi>
        <small>Any client can choose this name: it is not verified.</small>
      </dd>
      {describedBy && (
        <>
          <dt>Described by</dt>
          <dd>{describedBy}</dd>
        </>
      )}
      <dt>Returns to</dt>
      <dd>
        <strong>{returnsTo}</strong>
        <small>{isLocal ? "A program on this computer" : "This site"} gets the access.</small>
      </dd>
      <dt>May</dt>
      <dd>{MAY[mayWrite ? role : "read"]}</dd>
    </dl>
  );
}

function Question({ query, question }: { query: string; question: ConsentQuestion }): ReactNode {
  const { project, token } = useSession();
  const projects = useAccount().data?.person?.projects ?? [{ ...project, role: token.role }];
  const [chosen, choose] = useState(project.id);
  const answer = useMutation({
    mutationFn: (allow: boolean) =>
      request<{ redirectTo: string }>("POST", "consent", { body: { query, allow }, project: chosen }),
    onSuccess: ({ redirectTo }) => location.assign(redirectTo),
  });
  const send = (allow: boolean) => () => answer.isPending || answer.mutate(allow);

  // An app's own scheme opens the app, and leaves this page where it is.
  if (answer.isSuccess) return <p role="status">Your answer went to {question.returnsTo}. You can close this page.</p>;
  if (question.problem) {
    return (
      <>
        <Failure error={answer.error ?? new Error(`This client's request cannot be granted. ${question.problem}`)} />
        <button type="button" className="button" onClick={send(false)}>
          Return to {question.returnsTo}
        </button>
      </>
    );
  }
  return (
    <>
      <Facts question={question} mayWrite={projects.find(({ id }) => id === chosen)?.role !== "read"} />
      <SelectField label="Project" value={chosen} onChange={(event) => choose(event.target.value)}>
        {projects.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <p className="muted">
        Allow it only if you have just asked a client to connect. You can revoke it in Settings, under Access.
      </p>
      <Failure error={answer.error} />
      <div className="actions">
        <button type="button" className="button" onClick={send(false)}>
          Deny
        </button>
        <button type="button" className="button primary" aria-busy={answer.isPending} onClick={send(true)}>
          Allow
        </button>
      </div>
    </>
  );
}

/** OAuth's authorization endpoint. */
export function ConsentPage(): ReactNode {
  const query = location.search;
  const question = useQuery({
    queryKey: ["consent", query],
    queryFn: () => request<ConsentQuestion>("GET", withQuery("consent", { query })),
  });
  return (
    <Standalone title="Connect this client?" who={useSession().token.name}>
      <Loaded query={question}>{(asked) => <Question query={query} question={asked} />}</Loaded>
    </Standalone>
  );
}
