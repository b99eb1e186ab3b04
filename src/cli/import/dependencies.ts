import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import { type Edge, graphOf, reversed, topologicalOrder, within } from "../../domain/graph/graph.js";
import type { Item, Note } from "./backlog.js";

/** For each kept item, the kept items that it waits for. Only a cycle that the source states of open work remains. */
export function dependenciesOf(
  all: Item[],
  kept: Item[],
  isHistory: (item: Item) => boolean,
  note: Note,
): Map<string, string[]> {
  const known = new Map(all.map((item) => [item.id, item]));
  const name = (id: string): string => known.get(id)?.key ?? id;
  // Nothing can wait for a cancelled ticket.
  const awaitable = new Set(
    kept.flatMap((item) => (isHistory(item) && item.status?.kind === "cancelled" ? [] : item.id)),
  );
  function edgesOf({ id }: Item, targets: string[] = []): Edge[] {
    return unique(targets).flatMap((target) => {
      if (!known.has(target)) note(`The dependency of ${name(id)} on ${target}, which is not in the source.`);
      return awaitable.has(target) && target !== id ? { ticketId: id, dependsOnId: target } : [];
    });
  }
  const firm = kept.flatMap((item) => (isHistory(item) ? [] : edgesOf(item, item.dependsOn)));
  const yielding = [
    ...kept.flatMap((item) => edgesOf(item, item.after)),
    ...kept.flatMap((item) => (isHistory(item) ? edgesOf(item, item.dependsOn) : [])),
  ];

  const ids = kept.map(({ id }) => id);
  const whole = graphOf(ids, [...firm, ...yielding]);
  // Each edge that may be on a cycle costs a search, so the others are ruled out first.
  const clear = new Set([...topologicalOrder(whole), ...topologicalOrder(reversed(whole))]);
  const isClear = (edge: Edge): boolean => clear.has(edge.ticketId) || clear.has(edge.dependsOnId);
  const graph = new Map<string, string[]>(ids.map((id) => [id, []]));
  const add = (edge: Edge): unknown => graph.get(edge.ticketId)?.push(edge.dependsOnId);
  for (const edge of firm) add(edge);
  for (const edge of yielding.filter((each) => !isClear(each))) {
    const { ticketId, dependsOnId } = edge;
    if (!within(graph, [dependsOnId], Number.POSITIVE_INFINITY).has(ticketId)) add(edge);
    else note(`The dependency of ${name(ticketId)} on ${name(dependsOnId)}: they would wait for each other.`);
  }
  for (const edge of yielding.filter(isClear)) add(edge);
  return new Map([...graph].map(([id, targets]) => [id, unique(targets)]));
}

/** Counts the dependencies that a reader works out, so that one whose number would explode stops early. */
export function dependencyBudget(): (ids: string[]) => string[] {
  // Finished work is left out later, and its dependencies with it.
  let left = 20 * LIMITS.dependenciesPerSpecification;
  return (ids) => {
    left -= ids.length;
    if (left >= 0) return ids;
    throw new Error(
      `Its order takes more than the ${LIMITS.dependenciesPerSpecification} dependencies that a specification holds. Split it.`,
    );
  };
}
