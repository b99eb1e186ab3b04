// Over HTTP/1.1 a browser opens six connections to a host, so six streams would stall every request. A project's tabs
// therefore share one: the tab that was shown last holds it, and passes the news on. Web Locks would elect it for us,
// but a page served over plain HTTP has none.
import { followStream, type News, SILENCE_MS } from "./stream.js";

type Message = { claim: number } | { hasLeft: true } | { news: News };

/** Hears the project's news until `stop`. */
export function shareStream(projectId: string, hear: (news: News) => void, stop: AbortSignal): void {
  const channel = new BroadcastChannel(`specyard.events.${projectId}`);
  const post = (message: Message): void => channel.postMessage(message);
  let held: { claim: number; stream: AbortController } | undefined;
  let takeOver: ReturnType<typeof setTimeout> | undefined;

  function letGo(): void {
    clearTimeout(takeOver);
    held?.stream.abort();
    held = undefined;
  }

  function hold(): void {
    letGo();
    // The fraction decides between tabs that claim in the same millisecond.
    held = { claim: Date.now() + Math.random(), stream: new AbortController() };
    post({ claim: held.claim });
    void followStream((news) => {
      hear(news);
      post({ news });
    }, held.stream.signal);
  }

  channel.addEventListener("message", ({ data }: MessageEvent<Message>) => {
    if ("hasLeft" in data) return held ?? hold();
    if ("news" in data) hear(data.news);
    if (held && !("claim" in data && data.claim > held.claim)) return;
    letGo();
    // A holder that crashes says nothing.
    takeOver = setTimeout(hold, SILENCE_MS);
  });
  // The browser knows of a lost network before a silent connection does.
  for (const change of ["online", "offline"]) addEventListener(change, () => held && hold(), { signal: stop });
  // A page that is closed runs no clean-up.
  addEventListener("pagehide", () => held && post({ hasLeft: true }), { signal: stop });
  stop.addEventListener("abort", () => {
    if (held) post({ hasLeft: true });
    letGo();
    channel.close();
  });
  hold();
}
