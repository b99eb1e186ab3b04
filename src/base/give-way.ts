import { setImmediate } from "node:timers/promises";

/** Lets other projects' calls run, between two steps of long work. */
export async function giveWay(): Promise<void> {
  // The first may end in the same turn of the event loop, before any socket has been read.
  await setImmediate();
  await setImmediate();
}
