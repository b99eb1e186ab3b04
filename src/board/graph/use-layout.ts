import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { TreeTicket } from "../api/types.js";
import type { Layout, Shape } from "./shapes.js";

const MOST_SECONDS = 20;
const TOO_TANGLED = "This graph is too tangled to lay out. Choose one epic, or a ticket on the critical path.";

/** In a worker, since a dense graph takes seconds. */
function layOutAside(shape: Shape, abandoned: AbortSignal): Promise<Layout> {
  const worker = new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Layout>((resolve, reject) => {
    const giveUp = (): void => reject(new Error(TOO_TANGLED));
    timer = setTimeout(giveUp, MOST_SECONDS * 1000);
    abandoned.addEventListener("abort", giveUp);
    worker.addEventListener("error", () => reject(new Error("The graph could not be laid out.")));
    worker.addEventListener("message", ({ data }: MessageEvent<Layout>) => resolve(data));
    worker.postMessage(shape);
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

/** It depends on the shape alone, so nothing moves when a ticket changes its status. */
export function useLayout(tickets: TreeTicket[]): UseQueryResult<Layout> {
  const ids = tickets.map(({ id }) => id);
  const drawn = new Set(ids);
  const edges = tickets.flatMap(({ id, dependsOn }) =>
    dependsOn.filter((from) => drawn.has(from)).map((from) => ({ from, to: id })),
  );
  return useQuery({
    queryKey: ["layout", ids, edges],
    queryFn: ({ signal }) => layOutAside({ ids, edges }, signal),
    staleTime: "static",
    structuralSharing: false,
    placeholderData: keepPreviousData,
  });
}
