import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionStatus, WorkSession } from "../api/types.js";
import { keyed } from "../ui/keyed.js";
import { Agent, Badge, type Tone } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { TestVerdict } from "./evidence.js";

const TONES: Record<SessionStatus, Tone> = {
  active: "warning",
  completed: "success",
  released: "neutral",
  blocked: "danger",
  failed: "danger",
  expired: "neutral",
};

function Attempt({ session }: { session: WorkSession }): ReactNode {
  const { agent, status, summary, blockReason, notes, tests, branch, commit } = session;
  return (
    <li className="stack attempt">
      <div className="row">
        <Agent name={agent} />
        <Badge tone={TONES[status]}>{status}</Badge>
        <small className="actions">
          <Ago at={session.createdAt} />
        </small>
      </div>
      <Prose text={summary ?? blockReason} />
      {keyed(notes).map(([key, note]) => (
        <Prose key={key} aside text={note} />
      ))}
      {tests.map(({ command, passed, output }) => (
        <details key={command} open={!passed}>
          <summary className="row">
            <TestVerdict passed={passed} /> <code>{command}</code> <small>output</small>
          </summary>
          <pre>{output || "No output was recorded."}</pre>
        </details>
      ))}
      {(branch || commit) && (
        <p className="row muted">
          <GitBranch /> <code>{[branch, commit].filter(Boolean).join(" · ")}</code>
        </p>
      )}
    </li>
  );
}

export function Attempts({ sessions }: { sessions: WorkSession[] }): ReactNode {
  return (
    <ShortList>
      {sessions.map((session) => (
        <Attempt key={session.id} session={session} />
      ))}
    </ShortList>
  );
}
