import { request } from "../api/request.js";
import type { Policy, Settings } from "../api/types.js";

/** A key without a value counts as left out. The server has checked the rest. */
export function policyOf({ policy }: Settings): Policy {
  return JSON.parse(JSON.stringify(policy ?? {}), (_, value: unknown) => value ?? undefined);
}

/** A policy is replaced whole, so a change to it starts from the one that stands at that moment. */
export async function readPolicy(): Promise<Policy> {
  return policyOf((await request<{ settings: Settings }>("GET", "project")).settings);
}
