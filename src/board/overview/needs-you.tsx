import {
  CircleAlert,
  CircleQuestionMark,
  Eye,
  GitMerge,
  type LucideIcon,
  TriangleAlert,
  Unlink,
  UserX,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAttention } from "../api/queries.js";
import type { AttentionItem } from "../api/types.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { TicketName, type Tone } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { figure } from "../words.js";
import { Settle } from "./settle.js";

const KINDS: Record<AttentionItem["kind"], { Icon: LucideIcon; tone: Tone; label: string }> = {
  question: { Icon: CircleQuestionMark, tone: "accent", label: "Question" },
  approval: { Icon: TriangleAlert, tone: "warning", label: "Needs approval" },
  review: { Icon: Eye, tone: "accent", label: "Review" },
  failing: { Icon: CircleAlert, tone: "danger", label: "Keeps failing" },
  abandoned: { Icon: UserX, tone: "neutral", label: "Lease ran out" },
  contract_broken: { Icon: Unlink, tone: "danger", label: "Unapproved break" },
  merge: { Icon: GitMerge, tone: "warning", label: "Not merged" },
};

/** The report gives whole addresses, which name the server and the project. */
function pathIn(url: string): string {
  const { pathname, searchParams } = new URL(url);
  searchParams.delete("project");
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
}

/** A summary about a ticket starts with its number and title, which get a line of their own. */
function partsOf({ summary, ticketNumber, ticketTitle }: AttentionItem): { subject: ReactNode; what?: string } {
  const name = `#${ticketNumber} ${ticketTitle} `;
  if (ticketNumber === undefined || ticketTitle === undefined || !summary.startsWith(name))
    return { subject: summary.replace(/^Feedback asks: /, "") };
  const subject = <TicketName ticket={{ ticketNumber, title: ticketTitle }} />;
  const what = summary.slice(name.length).replace(/^(asks:|is blocked\.|was|has) /, "");
  return { subject, what: what.charAt(0).toUpperCase() + what.slice(1) };
}

function Need({ item }: { item: AttentionItem }): ReactNode {
  const { Icon, tone, label } = KINDS[item.kind];
  const { subject, what } = partsOf(item);
  return (
    <li className="row need">
      <Icon className={tone} />
      <div className="grow">
        <Link className="plain clamp" href={pathIn(item.url)}>
          {subject}
        </Link>
        {what && <p className="clamp">{what}</p>}
        <small>
          {label} · <Ago at={item.since} />
        </small>
      </div>
      <div className="actions">
        <Settle item={{ ...item, summary: what ?? item.summary }} />
      </div>
    </li>
  );
}

export function NeedsYou(): ReactNode {
  const attention = useAttention();
  return (
    <Section title="Needs you" count={attention.data?.total}>
      <Loaded query={attention}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty>Nothing waits for you.</Empty>
          ) : (
            <>
              <ShortList first={10}>
                {items.map((item) => (
                  <Need key={`${item.kind} ${item.feedbackId ?? item.url}`} item={item} />
                ))}
              </ShortList>
              {total > items.length && <small>These are the oldest {figure(items.length)}.</small>}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
