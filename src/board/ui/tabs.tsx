import type { ReactNode } from "react";
import { Link } from "wouter";
import { RETURNING } from "./places.js";

interface Tab {
  title: string;
  href: string;
  current: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ title, href, current }) => (
        <Link key={href} href={href} state={RETURNING} aria-current={current ? "page" : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}
