import { useMutation } from "@tanstack/react-query";
import {
  Activity,
  FileCode,
  House,
  Inbox,
  Layers,
  LogOut,
  Menu,
  MessageSquare,
  Plug,
  Plus,
  Search,
  Settings,
  SquarePen,
} from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { Link, useLocation } from "wouter";
import { ProjectSwitch } from "../account/project-switch.js";
import { useNeedsEverywhere } from "../account/projects-page.js";
import { useAccount } from "../api/account.js";
import { inboxFirst, useAttention, useOpenFeedback, useSpecifications } from "../api/queries.js";
import { signOut, useMay, useSession } from "../api/session.js";
import logo from "../logo.svg";
import { specificationPath } from "../paths.js";
import { NewSpecificationDialog } from "../specification/new-specification.js";
import { useNewTicket } from "../ticket/use-new-ticket.js";
import { useOpenDialog } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";
import { ProgressRing } from "../ui/marks.js";

const SPECIFICATIONS_SHOWN = 15;

const CloseMenu = createContext<() => void>(() => undefined);

function Place(props: { href: string; icon: ReactNode; title: string; count?: number }): ReactNode {
  const [path] = useLocation();
  const isHere = path === props.href || path.startsWith(`${props.href}/`);
  return (
    <Link href={props.href} aria-current={isHere ? "page" : undefined} onClick={use(CloseMenu)}>
      {props.icon}
      <span className="grow truncate">{props.title}</span>
      {props.count ? <span className="number">{props.count}</span> : null}
    </Link>
  );
}

function OpenSpecifications(): ReactNode {
  const open = (useSpecifications().data ?? []).filter(({ status }) => status !== "completed" && status !== "archived");
  const openDialog = useOpenDialog();
  return (
    <>
      <div className="row group">
        <small className="grow">Specifications</small>
        {useMay("write") && (
          <button
            type="button"
            className="button quiet"
            title="Add a specification"
            onClick={() => openDialog(<NewSpecificationDialog />)}
          >
            <Plus />
          </button>
        )}
      </div>
      {inboxFirst(open)
        .slice(0, SPECIFICATIONS_SHOWN)
        .map(({ id, kind, title, progress }) => (
          <Place
            key={id}
            href={specificationPath(id)}
            icon={kind === "inbox" ? <Inbox /> : <ProgressRing percent={progress} />}
            title={title}
          />
        ))}
    </>
  );
}

function AllProjects(): ReactNode {
  const person = useAccount().data?.person;
  const { total } = useNeedsEverywhere(person?.projects ?? []);
  return person && <Place href="/projects" icon={<Layers />} title="All projects" count={total} />;
}

function Account(): ReactNode {
  const { token } = useSession();
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <>
      <Failure error={leaving.error} />
      <div className="account row">
        <span className="truncate">{token.name}</span>
        {token.name !== token.role && <small>{token.role}</small>}
        <span className="grow" />
        <button type="button" className="button quiet" title="Sign out" onClick={() => leaving.mutate()}>
          <LogOut />
        </button>
      </div>
    </>
  );
}

export function Sidebar(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const newTicket = useNewTicket();
  return (
    <div className="sidebar" data-open={isOpen}>
      <header className="project row">
        <img src={logo} alt="" width="20" height="20" />
        <ProjectSwitch />
        {newTicket && (
          <button
            type="button"
            className="button new-ticket"
            aria-label="New ticket"
            aria-keyshortcuts="c"
            title="New ticket (c)"
            onClick={newTicket}
          >
            <SquarePen />
          </button>
        )}
        <button
          type="button"
          className="button quiet menu"
          title="Menu"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Menu />
        </button>
      </header>
      <nav aria-label="Project">
        <CloseMenu value={() => setOpen(false)}>
          <Place href="/" icon={<House />} title="Overview" count={useAttention().data?.total} />
          <Place href="/search" icon={<Search />} title="Search" />
          <Place href="/activity" icon={<Activity />} title="Activity" />
          <Place href="/workspace" icon={<FileCode />} title="Workspace" />
          <Place href="/feedback" icon={<MessageSquare />} title="Feedback" count={useOpenFeedback().data?.length} />
          <OpenSpecifications />
          <span className="grow" />
          <AllProjects />
          <Place href="/connect" icon={<Plug />} title="Connect" />
          <Place href="/settings" icon={<Settings />} title="Settings" />
        </CloseMenu>
        <Account />
      </nav>
    </div>
  );
}
