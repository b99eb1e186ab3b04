import { expect } from "vitest";

/** Waits for what must come, however slow the machine is. */
export const eventually = (read, options?) => expect.poll(read, { timeout: 60_000, interval: 25, ...options });
