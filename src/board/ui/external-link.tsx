import type { ReactNode } from "react";

/** Only an http(s) address becomes a link. Any other leaves its text. */
export function ExternalLink({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children || href}
    </a>
  );
}
