// The embedded database's thread. PGlite blocks while it queries, so it runs here and speaks Postgres's wire protocol.
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { present } from "../../base/errors.js";

/** Whole protocol messages, or the order to close. */
export type ToThread = Uint8Array | "close";
/** `fatal` is Postgres's last word. PGlite would go on and spin for ever, so the thread must then be ended. */
export type FromThread = "ready" | { answer: Uint8Array[] } | { fatal: string };

const SETTINGS = [
  // All of it is resident from the start, and the operating system caches the files anyway.
  "shared_buffers=24MB",
  "max_connections=10",
  // Other lines would hold users' text.
  "log_min_messages=fatal",
  "log_line_prefix=",
];

const port = present(parentPort);
const send = (message: FromThread, transfer?: ArrayBuffer[]): void => port.postMessage(message, transfer);

const database = await PGlite.create(workerData, {
  startParams: [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ["-c", setting])],
  onStderr(line) {
    if (/^(FATAL|PANIC):/.test(line)) send({ fatal: line });
    return true;
  },
});

port.on("message", async (message: ToThread) => {
  if (message === "close") {
    await database.close();
    process.exit();
  }
  const answer: Uint8Array<ArrayBuffer>[] = [];
  await database.execProtocolRawStream(message, { syncToFs: false, onRawData: (bytes) => answer.push(bytes.slice()) });
  send(
    { answer },
    answer.map(({ buffer }) => buffer),
  );
});
send("ready");
