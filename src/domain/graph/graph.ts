// Pure graph algorithms. All are iterative, since a chain may be 10,000 tickets long.

/** Each ticket's id, with the ids that it depends on. An edge to an id that is no key is ignored. */
export type Graph = ReadonlyMap<string, readonly string[]>;

export interface Edge {
  ticketId: string;
  dependsOnId: string;
}

export function graphOf(ids: Iterable<string>, edges: Iterable<Edge>): Graph {
  const graph = new Map<string, string[]>();
  for (const id of ids) graph.set(id, []);
  for (const { ticketId, dependsOnId } of edges) if (graph.has(dependsOnId)) graph.get(ticketId)?.push(dependsOnId);
  return graph;
}

export function reversed(graph: Graph): Graph {
  const result = new Map<string, string[]>();
  for (const id of graph.keys()) result.set(id, []);
  for (const [id, targets] of graph) for (const target of targets) result.get(target)?.push(id);
  return result;
}

/** Dependencies first. Tickets on or behind a cycle are left out. */
export function topologicalOrder(graph: Graph): string[] {
  const dependents = reversed(graph);
  const waitingFor = new Map([...graph].map(([id, targets]) => [id, targets.length]));
  const order = [...graph.keys()].filter((id) => waitingFor.get(id) === 0);
  for (const id of order) {
    for (const dependent of dependents.get(id) ?? []) {
      const left = (waitingFor.get(dependent) ?? 0) - 1;
      waitingFor.set(dependent, left);
      if (left === 0) order.push(dependent);
    }
  }
  return order;
}

/** A path that ends where it starts, each ticket depending on the next. */
export function findCycle(graph: Graph): string[] | undefined {
  const sound = new Set(topologicalOrder(graph));
  const isUnsound = (id: string): boolean => !sound.has(id);
  // Every ticket that is left depends on another that is left, so following them must come round.
  const walked = new Map<string, number>();
  for (let id = [...graph.keys()].find(isUnsound); id !== undefined; id = graph.get(id)?.find(isUnsound)) {
    if (walked.has(id)) return [...[...walked.keys()].slice(walked.get(id)), id];
    walked.set(id, walked.size);
  }
  return undefined;
}

/** The ids at most `depth` edges from `starts`, the starts included. */
export function within(graph: Graph, starts: Iterable<string>, depth: number): Set<string> {
  const distances = new Map([...starts].map((id) => [id, 0]));
  for (const [id, distance] of distances) {
    if (distance >= depth) break;
    for (const next of graph.get(id) ?? []) if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return new Set(distances.keys());
}

export interface Chain {
  weight: number;
  next?: string;
}

/** For each ticket, the heaviest chain that starts with it and goes on through its dependents. */
export function heaviestChains(graph: Graph, weightOf: (id: string) => number): Map<string, Chain> {
  const dependents = reversed(graph);
  const chains = new Map<string, Chain>();
  for (const id of topologicalOrder(graph).reverse()) {
    let best: Chain = { weight: 0 };
    for (const next of dependents.get(id) ?? []) {
      const weight = chains.get(next)?.weight ?? 0;
      if (weight > best.weight) best = { weight, next };
    }
    chains.set(id, { ...best, weight: best.weight + weightOf(id) });
  }
  return chains;
}

export function heaviestPath(chains: ReadonlyMap<string, Chain>): string[] {
  let start: Chain = { weight: 0 };
  for (const [id, { weight }] of chains) if (weight >= start.weight) start = { weight, next: id };
  const path: string[] = [];
  for (let id = start.next; id !== undefined; id = chains.get(id)?.next) path.push(id);
  return path;
}
