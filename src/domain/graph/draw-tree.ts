import type { LoadedTree } from "./dependency-tree.js";

const oneLine = (title: string): string => title.replace(/[\s\p{Cc}]+/gu, " ");

/** Mermaid reads `#59;` as a character and nothing more, so a title cannot end its label or become markup. */
const mermaidText = (title: string): string =>
  oneLine(title).replace(/[^\p{L}\p{N} .,-]/gu, (character) => `#${character.codePointAt(0)};`);

/** One line a ticket, whatever the shape: an indented tree would repeat every shared branch. */
export function treeAsText({ tree, numbers }: LoadedTree): string {
  const list = (label: string, ids: string[]): string => {
    const shown = ids.filter((id) => numbers.has(id)).map((id) => `#${numbers.get(id)}`);
    return shown.length > 0 ? ` | ${label} ${shown.join(", ")}` : "";
  };
  return tree.tickets
    .map(
      (t) =>
        `#${t.ticketNumber} [${t.status}] ${oneLine(t.title)}${list("after", t.dependsOn)}${list("blocks", t.blocks)}`,
    )
    .join("\n");
}

export function treeAsMermaid({ tree, numbers }: LoadedTree): string {
  const lines = tree.tickets.flatMap(({ ticketNumber, title, status, dependsOn }) => [
    `  t${ticketNumber}["#35;${ticketNumber} ${mermaidText(title)} (${status})"]`,
    ...dependsOn.filter((id) => numbers.has(id)).map((id) => `  t${numbers.get(id)} --> t${ticketNumber}`),
  ]);
  return ["graph TD", ...lines].join("\n");
}
