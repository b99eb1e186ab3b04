import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { isPassing } from "../request.js";
import { useSession } from "../session.js";
import { concerns } from "./concerns.js";
import { watchDeadlines } from "./deadlines.js";
import { Refresher } from "./refresher.js";
import { shareStream } from "./shared-stream.js";
import { type News, newestEventId } from "./stream.js";

/** Where the log stood when the board opened. It is read before any view, so no change can fall between the two. */
export function useLogPosition(): UseQueryResult<number> {
  return useQuery({ queryKey: ["log position"], queryFn: () => newestEventId(), staleTime: "static" });
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** Keeps what is on the screen current, while the tab is in view. Returns whether the server answers. */
export function useLiveUpdates(logPosition: number): boolean {
  const projectId = useSession().project.id;
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const [refresher] = useState(() => new Refresher());
  const [isConnected, setConnected] = useState(true);
  const seen = useRef(logPosition);

  useEffect(() => {
    if (isHidden) return;
    function hear({ latest, event }: News): void {
      setConnected(latest !== undefined);
      if (latest === undefined) return;
      const unheard = latest - seen.current;
      seen.current = latest;
      if (event && unheard === 1) refresher.outdate((query) => concerns(event, query));
      // After a gap anything may have changed. Without one, only what failed to load needs another try.
      else refresher.outdate(({ state }) => unheard !== 0 || isPassing(state.error));
    }
    const stop = new AbortController();
    shareStream(projectId, hear, stop.signal);
    watchDeadlines(() => refresher.outdate(() => true), stop.signal);
    return () => stop.abort();
  }, [isHidden, projectId, refresher]);
  return isConnected;
}
