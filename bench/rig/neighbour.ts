// Another project's agent, in a process of its own so that building large requests does not delay it. It sends a `get`
// every 20 ms, and answers each message with the longest wait since the last one.
import { clientOf } from "./client.js";
import { milliseconds } from "./measure.js";

const [url = "", token = ""] = process.argv.slice(2);
const client = clientOf(url, token);
let waits: Promise<number>[] = [];

setInterval(() => waits.push(milliseconds(() => client.call("get", { type: "ticket", id: "#1" }))), 20);

process.on("message", async () => {
  const sent = waits;
  waits = [];
  process.send?.(Math.max(0, ...(await Promise.all(sent))));
});
