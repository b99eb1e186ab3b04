import type { ReactNode } from "react";
import type { Ticket } from "../api/types.js";
import { Prose } from "../ui/prose.js";
import { Verdict } from "./evidence.js";

export function Steps({ steps }: Ticket["implementation"]): ReactNode {
  return (
    <ol className="checklist">
      {steps.map(({ order, title, action, detail, completed }) => (
        <li key={order} className="row top">
          <Verdict is={completed ? "yes" : "open"} label={completed ? "Completed" : "Not completed"} />
          <div className="grow">
            {title} {action && <small>{action}</small>}
            <Prose aside text={detail} />
          </div>
        </li>
      ))}
    </ol>
  );
}
