import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A request that the server has begun, and whose body of `bytes` is still to come. */
export async function slowRequest(url, token, method, path, bytes) {
  const sent = request(new URL(path, url), {
    method,
    agent: false,
    headers: { authorization: `Bearer ${token}`, "content-length": bytes, expect: "100-continue" },
  });
  const abandon = () => sent.destroy();
  onTestFinished(abandon);
  const answer = new Promise((resolve) => {
    sent.on("error", (error) => resolve({ error }));
    sent.on("response", async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await json(response) }),
    );
  });
  await once(sent, "continue");
  return { answer, abandon, finish: (body) => sent.end(body) && answer };
}
