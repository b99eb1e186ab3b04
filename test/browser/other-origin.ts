import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Another site, on a loopback port of its own. It serves a blank page and notes what it was asked for. */
export async function otherOrigin() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader("content-type", "text/html").end("<!doctype html><title>Elsewhere</title>");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
