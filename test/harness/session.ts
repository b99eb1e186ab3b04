import pg from "pg";
import { onTestFinished } from "vitest";

/** Runs `script` on a database connection that stays open until the test ends. */
export async function session(url, script) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(script);
  return client;
}
