import { setFlagsFromString } from "node:v8";
import closeWithGrace from "close-with-grace";
import { destination, pino } from "pino";
import { readServerConfig } from "../../base/config.js";
import { LIMITS } from "../../base/limits.js";
import { welcome } from "./welcome.js";

const STDERR = 2;

export async function serve(): Promise<void> {
  // On a machine with memory to spare, V8 lets garbage grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=50");
  const config = readServerConfig();
  // The log goes to standard error, apart from the printout, which may hold tokens.
  const log = pino({ level: config.logLevel }, destination(STDERR));
  // Loaded last, so that a bad variable is named at once.
  const { startServer } = await import("../../http/server.js");
  const server = await startServer(config, log);
  // Long enough for the slowest call in flight.
  closeWithGrace({ delay: (LIMITS.comparisonSeconds + 5) * 1000, logger: log }, async ({ signal, err }) => {
    if (err) log.fatal({ stack: err.stack }, "Stopping after an unexpected fault");
    else log.info(`Stopping on ${signal}`);
    await server.close();
  });
  process.stdout.write(welcome(server));
}
