import { pino } from "pino";
import { afterAll, beforeAll } from "vitest";
import { readServerConfig } from "../../src/base/config.js";
import { startServer } from "../../src/http/server.js";
import { http, newProject } from "./client.js";
import { freshEnvironment } from "./storage.js";

/** The production app in this process. */
export function startInProcess(environment, workerLimits?) {
  const config = readServerConfig(environment);
  return startServer(config, pino({ level: config.logLevel }), workerLimits);
}

/** One server for a test file. Each test takes a project of its own. */
export function useService(variables = {}, workerLimits?) {
  let server;
  let environment;
  beforeAll(async () => {
    environment = { ...(await freshEnvironment()), ...variables };
    server = await startInProcess(environment, workerLimits);
  });
  afterAll(() => server?.close());
  return {
    get url() {
      return server.url;
    },
    get database() {
      return server.database;
    },
    get environment() {
      return environment;
    },
    newProject: (settings?) => newProject(server.url, settings),
    http: (token, method, path, body?, headers?) => http(server.url, token, method, path, body, headers),
  };
}
