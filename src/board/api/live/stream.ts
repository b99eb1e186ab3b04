// The project's event stream. It is read with fetch, since EventSource shows neither a status nor a keep-alive.
import { createParser } from "eventsource-parser";
import { signOutIfRefused } from "../cache.js";
import { request, send } from "../request.js";
import type { Event, EventFeed } from "../types.js";

/** The server speaks every 15 s, so a connection that is silent for this long is dead. */
export const SILENCE_MS = 40_000;
const RETRY_MS = { first: 250, most: 10_000 };

export interface News {
  /** The id of the newest event. Unset while the server does not answer. */
  latest?: number;
  event?: Event;
}

export async function newestEventId(signal?: AbortSignal): Promise<number> {
  return (await request<EventFeed>("GET", "events?limit=0", { signal })).latest;
}

/** One connection, until it ends. It starts at the newest event: what was missed is read from the views, not the log. */
async function listen(hear: (news: News) => void, stop: AbortSignal): Promise<void> {
  const silence = new AbortController();
  const signal = AbortSignal.any([stop, silence.signal]);
  const giveTime = (): ReturnType<typeof setTimeout> => setTimeout(() => silence.abort(), SILENCE_MS);
  let timer = giveTime();
  try {
    let latest = await newestEventId(signal);
    const parser = createParser({
      onComment: () => hear({ latest }),
      onEvent({ data }) {
        const event: Event = JSON.parse(data);
        latest = event.id;
        hear({ latest, event });
      },
    });
    const { body } = await send("GET", `events/stream?after=${latest}`, { signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      clearTimeout(timer);
      timer = giveTime();
      parser.feed(chunk.value);
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Connects again whenever the stream ends. The server ends it when access does, and the next try then signs out. */
export async function followStream(hear: (news: News) => void, stop: AbortSignal): Promise<void> {
  for (let wait = RETRY_MS.first; !stop.aborted; wait = Math.min(2 * wait, RETRY_MS.most)) {
    const startedAt = performance.now();
    await listen(hear, stop).catch((error: Error) => {
      if (stop.aborted) return;
      signOutIfRefused(error);
      hear({});
    });
    // Only a connection that has lasted counts as a success, or one that keeps being cut would be made without a pause.
    if (performance.now() - startedAt > RETRY_MS.most) wait = RETRY_MS.first;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}
