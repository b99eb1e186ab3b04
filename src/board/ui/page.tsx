import { createContext, type ReactNode, useId } from "react";
import { Link } from "wouter";
import { figure } from "../words.js";
import { lastAddressOf, RETURNING } from "./places.js";

/** The title of the section that something stands in. */
export const SectionTitle = createContext("");

interface PageProps {
  title: string;
  parent?: { title: string; href: string };
  /** Beside the title, and at the far end of its bar. */
  badge?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** React moves it to the document's head. */
export function WindowTitle({ title }: { title: string }): ReactNode {
  return <title>{`${title} · Specyard`}</title>;
}

export function Page({ title, parent, badge, actions, children }: PageProps): ReactNode {
  return (
    <>
      <WindowTitle title={title} />
      <header className="page-bar">
        {parent && (
          <Link className="crumb truncate" href={lastAddressOf(parent.href)} state={RETURNING}>
            {parent.title}
          </Link>
        )}
        <h1 className="truncate">{title}</h1>
        {badge}
        <div className="actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Section(props: { title: string; count?: number; action?: ReactNode; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <div className="section-head">
        <h2 id={id}>{props.title}</h2>
        {props.count ? <span className="muted">{figure(props.count)}</span> : null}
        <div className="actions">{props.action}</div>
      </div>
      <SectionTitle value={props.title}>{props.children}</SectionTitle>
    </section>
  );
}

export function NotFound({ what }: { what: string }): ReactNode {
  return (
    <Page title="Not found">
      <p className="empty">
        This project has no such {what}. <Link href="/">Go to the overview</Link>
      </p>
    </Page>
  );
}
