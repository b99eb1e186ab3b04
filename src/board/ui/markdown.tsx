import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ExternalLink } from "./external-link.js";

const PLUGINS = [remarkGfm];

// Raw HTML stays text, which is react-markdown's default. An image is never fetched: it becomes a link.
const COMPONENTS: Components = {
  a: ExternalLink,
  img: ({ src, alt }) => <ExternalLink href={src}>{alt || "Image"}</ExternalLink>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  // The page has the first two levels.
  h1: "h3",
  h2: "h3",
  h3: "h4",
};

export default memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});
