// What passes between the page and the worker that lays a graph out.

export const NODE = { width: 172, height: 50 };

export interface Point {
  x: number;
  y: number;
}

export interface Edge {
  from: string;
  to: string;
}

export interface Route extends Edge {
  path: string;
}

export interface Shape {
  ids: string[];
  edges: Edge[];
}

export interface Layout {
  width: number;
  height: number;
  /** Each node's top left corner. */
  places: Map<string, Point>;
  routes: Route[];
}
