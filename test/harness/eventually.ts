import { expect } from "vitest";

/** Waits for what must come, however slow the machine is. It asks again every `interval` milliseconds. */
export const eventually = (read, interval = 25) => expect.poll(read, { timeout: 90_000, interval });
