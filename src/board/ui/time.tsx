import { type ReactNode, useSyncExternalStore } from "react";
import { serverNow } from "../api/clock.js";
import { roughly } from "../words.js";

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

function Ticking({ at, words }: { at: string; words(millisecondsAgo: number): string }): ReactNode {
  const text = useSyncExternalStore(everySecond, () => words(serverNow() - Date.parse(at)));
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {text}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  return <Ticking at={at} words={(ago) => (ago < 60_000 ? "just now" : `${roughly(ago)} ago`)} />;
}

export function Lease({ until }: { until: string }): ReactNode {
  return <Ticking at={until} words={(ago) => (ago < 0 ? `${roughly(-ago)} left` : "lapsed")} />;
}

/** When a ticket's holder last called, and how long its claim still lasts. */
export function LastSeen({ at, leaseExpiresAt }: { at: string; leaseExpiresAt: string }): ReactNode {
  return (
    <small>
      seen <Ago at={at} /> · lease <Lease until={leaseExpiresAt} />
    </small>
  );
}
