import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionStatus, ThreadEntry, WorkSession } from "../api/types.js";
import { keyed } from "../ui/keyed.js";
import { Agent, Badge, type Tone } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { TestVerdict, Witness } from "./evidence.js";

const TONES: Record<SessionStatus, Tone> = {
  active: "warning",
  completed: "success",
  released: "neutral",
  blocked: "danger",
  failed: "danger",
  expired: "neutral",
};

/** Its question, its failure and its parting note are in the thread, whose texts are `said`. */
function Attempt({ session, said }: { session: WorkSession; said: Set<string> }): ReactNode {
  const { agent, status, summary, tests, branch, commit } = session;
  const notes = session.notes.filter((note) => !said.has(note));
  return (
    <li className="stack attempt in-full">
      <div className="row">
        <Agent name={agent} />
        <Badge tone={TONES[status]}>{status}</Badge>
        <small className="actions">
          <Ago at={session.createdAt} />
        </small>
      </div>
      <Prose text={summary} />
      {keyed(notes).map(([key, note]) => (
        <Prose key={key} aside text={note} />
      ))}
      {tests.map(({ command, passed, output, verified }) => (
        <details key={command} open={!passed}>
          <summary className="row wrap">
            <TestVerdict passed={passed} /> <code>{command}</code> <Witness verified={verified} /> <small>output</small>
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

export function Attempts({ sessions, thread }: { sessions: WorkSession[]; thread: ThreadEntry[] }): ReactNode {
  const said = new Set(thread.map(({ text }) => text));
  return (
    <ShortList>
      {sessions.map((session) => (
        <Attempt key={session.id} session={session} said={said} />
      ))}
    </ShortList>
  );
}
