import { layout as dagre, Graph } from "@dagrejs/dagre";
import { type Edge, type Layout, NODE, type Point, type Shape } from "./shapes.js";

/** Past this, the ranker that makes the shortest edges takes most of the time. */
const MANY_EDGES = 250;
/** The straight end of an edge, which carries its arrowhead. */
const APPROACH = 8;

/** Left to right, dependencies first. */
export function layOut({ ids, edges }: Shape): Layout {
  const ranker = edges.length > MANY_EDGES ? "tight-tree" : "network-simplex";
  const graph = new Graph().setGraph({ ranker, rankdir: "LR", nodesep: 14, ranksep: 48, edgesep: 10 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  dagre(graph);
  const corner = ({ x, y }: Point): Point => ({ x: x - NODE.width / 2, y: y - NODE.height / 2 });

  function route({ from, to }: Edge): string {
    const source = graph.node(from);
    const target = graph.node(to);
    // Dagre gives a point at each end, in each gap, and in each column that the edge passes. Only the last kind is
    // kept, as a straight run across that column, so that no edge cuts through a node.
    const points: Point[] = [
      ...graph
        .edge(from, to)
        .points.slice(2, -2)
        .filter((_: Point, index: number) => index % 2 === 0)
        .flatMap(({ x, y }: Point) => [
          { x: x - NODE.width / 2, y },
          { x: x + NODE.width / 2, y },
        ]),
      { x: target.x - NODE.width / 2 - APPROACH, y: target.y },
    ];
    const start = { x: source.x + NODE.width / 2, y: source.y };
    const curves = points.map(({ x, y }, index) => {
      const previous = points[index - 1] ?? start;
      const middle = (previous.x + x) / 2;
      return `C${middle},${previous.y} ${middle},${y} ${x},${y}`;
    });
    return `M${start.x},${start.y}${curves.join("")}h${APPROACH - 1}`;
  }

  return {
    width: graph.graph().width,
    height: graph.graph().height,
    places: new Map(ids.map((id) => [id, corner(graph.node(id))])),
    routes: edges.map((edge) => ({ ...edge, path: route(edge) })),
  };
}
