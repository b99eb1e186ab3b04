// Every view's address. Ids are the server's own, but what comes from a person or an agent is encoded.

export const ticketPath = (numberOrId: number | string): string => `/tickets/${numberOrId}`;

export const specificationPath = (id: string, tab?: string): string => `/specifications/${id}${tab ? `/${tab}` : ""}`;

export function withQuery(path: string, values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given)}`;
}

export function comparisonPath(sides: { path?: string; from?: number; to?: number; ticket?: number }): string {
  return withQuery("/workspace/compare", sides);
}

export function filePath(version: { path: string; revision?: number; ticket?: number; line?: number }): string {
  return withQuery("/workspace/file", version);
}
