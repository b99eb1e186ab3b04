// What a CI pipeline reports, with a token of the role `ci`.
import { randomBytes } from "node:crypto";
import type { Client } from "./client.js";

export interface Submission {
  ticketId: string;
  commit: string;
}

export async function check(pipeline: Client, submission: Submission): Promise<void> {
  for (const name of ["lint", "test"]) {
    const url = `https://ci.example.com/${submission.commit.slice(0, 7)}/${name}`;
    await pipeline.call("ticket", { operation: "check", ...submission, name, passed: true, url });
  }
}

export async function merge(pipeline: Client, { ticketId }: Submission): Promise<void> {
  await pipeline.call("ticket", { operation: "merged", ticketId, commit: randomBytes(20).toString("hex") });
}
