import MarkdownIt, { type Token } from "markdown-it";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { ExternalLink } from "./external-link.js";

// Raw HTML stays text. The tokens become React elements, so no markup is ever handed to the browser.
const parser = new MarkdownIt({ html: false, linkify: true });
// A file name such as `readme.md` is no link.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

// A list item that starts with `[ ]` or `[x]` is a task.
parser.core.ruler.push("task_box", ({ tokens, Token }) => {
  for (const [index, { children }] of tokens.entries()) {
    const first = tokens[index - 2]?.type === "list_item_open" ? children?.[0] : undefined;
    const [box, mark] = (first?.type === "text" && /^\[([ xX])\](?: |$)/.exec(first.content)) || [];
    if (!first || !box) continue;
    first.content = first.content.slice(box.length);
    children?.unshift(Object.assign(new Token("task_box", "", 0), { content: mark }));
  }
});

/** The parser drops what is nested deeper than its limit of 100. Such text is shown plain instead. */
const DEEPEST = 50;
/** So is a table whose few characters stand for more cells than a page can hold. */
const MOST_TOKENS = 20_000;

/** The page has the first two levels. */
const HEADINGS: Record<string, string> = { h1: "h3", h2: "h3", h3: "h4" };

const attribute = (token: Token, name: string): string | undefined => token.attrGet(name)?.toString();

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return draw(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "task_box":
      return (
        <input
          type="checkbox"
          checked={token.content !== " "}
          disabled
          aria-label={token.content === " " ? "Open" : "Done"}
        />
      );
    case "hr":
      return <hr />;
    // Never fetched.
    case "image":
      return <ExternalLink href={attribute(token, "src")}>{token.content || "Image"}</ExternalLink>;
    default:
      return token.content;
  }
}

function container(opening: Token, children: ReactNode[]): ReactNode {
  if (opening.tag === "a") return createElement(ExternalLink, { href: attribute(opening, "href") }, ...children);
  // It may scroll, so the keyboard must reach it.
  if (opening.tag === "table") return createElement("table", { tabIndex: 0 }, ...children);
  if (opening.hidden) return createElement(Fragment, null, ...children);
  return createElement(HEADINGS[opening.tag] ?? opening.tag, { start: attribute(opening, "start") }, ...children);
}

function draw(tokens: Token[]): ReactNode {
  const open: { opening: Token; siblings: ReactNode[] }[] = [];
  let children: ReactNode[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 ? open.pop() : undefined;
    if (closed) {
      closed.siblings.push(container(closed.opening, children));
      children = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ opening: token, siblings: children });
      children = [];
    } else children.push(leaf(token));
  }
  return createElement(Fragment, null, ...children);
}

function isTooDeep({ level, children }: Token): boolean {
  return level > DEEPEST || (children?.some(isTooDeep) ?? false);
}

export default memo(function Markdown({ text }: { text: string }): ReactNode {
  const tokens = parser.parse(text, {});
  return tokens.length > MOST_TOKENS || tokens.some(isTooDeep) ? <pre>{text}</pre> : draw(tokens);
});
