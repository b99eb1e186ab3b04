import { type Graph, topologicalOrder } from "./graph.js";

/**
 * Which ticket reaches which, along any number of edges. One bit a pair makes it 12 MB at the 10,000-ticket limit,
 * and a search for each question would be quadratic on a ladder.
 */
export class Reachability {
  private readonly positions: Map<string, number>;
  private readonly rows: bigint[] = [];

  constructor(graph: Graph) {
    const order = topologicalOrder(graph);
    this.positions = new Map(order.map((id, position) => [id, position]));
    for (const id of order) {
      let row = 1n << BigInt(this.rows.length);
      for (const target of graph.get(id) ?? []) row |= this.rowOf(target);
      this.rows.push(row);
    }
  }

  /** A ticket's position is after those of all that it reaches. */
  positionOf(id: string): number {
    return this.positions.get(id) ?? -1;
  }

  reaches(from: string, to: string): boolean {
    return this.positions.has(to) && ((this.rowOf(from) >> BigInt(this.positionOf(to))) & 1n) === 1n;
  }

  private rowOf(id: string): bigint {
    return this.rows[this.positionOf(id)] ?? 0n;
  }
}
