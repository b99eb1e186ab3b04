import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { shortened, storable } from "../../base/text.js";
import type { ForgeProvider } from "../../base/vocabulary.js";
import type { Delivery } from "../../domain/forges/receive.js";
import { parseJson } from "../bodies/json.js";
import { gitea } from "./gitea.js";
import { github } from "./github.js";
import { gitlab } from "./gitlab.js";
import type { Headers, Provider } from "./provider.js";

export const PROVIDERS: Record<ForgeProvider, Provider> = { github, gitlab, gitea };

const FORM_FIELD = "payload=";
const NAME_CHARACTERS = 100;

const anyEvent = z.object({
  action: z.string().optional().catch(undefined),
  object_attributes: z.object({ action: z.string() }).optional().catch(undefined),
});

export interface Sent {
  provider: ForgeProvider;
  secret: string;
  headers: Headers;
  bytes: Uint8Array;
}

/** Undefined where its signature is wrong. Nothing is parsed before that is known. */
export async function readDelivery({ provider, secret, headers, bytes }: Sent): Promise<Delivery | undefined> {
  const { isSigned, eventHeader, idHeaders, events } = PROVIDERS[provider];
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!(await isSigned(secret, headers, body))) return undefined;

  const event = headers[eventHeader];
  if (!event) throw new Refusal("invalid_arguments", `A delivery from ${provider} names its event in ${eventHeader}.`);
  const payload = parseJson(withoutForm(body));
  const id = idHeaders.map((name) => headers[name]).find(Boolean);
  try {
    const { object_attributes, action = object_attributes?.action } = anyEvent.parse(payload);
    return {
      deliveryId: id && shortened(id, NAME_CHARACTERS),
      event: storable(shortened(action ? `${event}: ${action}` : event, NAME_CHARACTERS)),
      fact: Object.hasOwn(events, event) ? events[event]?.(payload) : undefined,
    };
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const place = error.issues[0]?.path.join(".") || "its body";
    throw new Refusal("invalid_arguments", `This is no ${shortened(event, 50)} event of ${provider}: see ${place}.`);
  }
}

/** GitHub sends a form unless its webhook is set to JSON. */
function withoutForm(body: Buffer): Buffer {
  if (body.toString("latin1", 0, FORM_FIELD.length) !== FORM_FIELD) return body;
  return Buffer.from(new URLSearchParams(body.toString()).get("payload") ?? "");
}
