import { BULKY_BYTES } from "../../base/bulky.js";
import { Refusal } from "../../base/errors.js";
import { MIB } from "../../base/limits.js";
import { counted } from "../../base/text.js";

/** Parsing and checking this many takes some tens of milliseconds. */
const LIGHT_VALUES = 20_000;
const PARSE_ERROR = -32700;
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

export class MalformedJson extends Refusal {
  constructor(cause: string) {
    super("invalid_arguments", `The request body is not valid JSON: ${cause}. Send one JSON object, in UTF-8.`, {
      rpcCode: PARSE_ERROR,
    });
  }
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Fastify's own parser would refuse a document with a property named `__proto__`, which this keeps as plain data. */
export function parseJson(bytes: Uint8Array): unknown {
  try {
    return bytes.length === 0 ? undefined : JSON.parse(decoder.decode(bytes));
  } catch (error) {
    throw new MalformedJson(error instanceof Error ? error.message : String(error));
  }
}

/** Whether some JSON has more values than `most`, roughly and without parsing it. */
export function hasMoreValues(bytes: Uint8Array, most: number, { inTextsToo }: { inTextsToo: boolean }): boolean {
  let values = 0;
  let inText = false;
  for (let at = 0; at < bytes.length && values <= most; at++) {
    const byte = bytes[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inText = !inText && !inTextsToo;
    else if (!inText && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++;
  }
  return values > most;
}

/** Whether the server's own thread may read it. Texts count too, since a client may send JSON inside one. */
export function isLight(bytes: Uint8Array): boolean {
  if (bytes.length <= LIGHT_VALUES) return true;
  return bytes.length <= BULKY_BYTES && !hasMoreValues(bytes, LIGHT_VALUES, { inTextsToo: true });
}

/** For JSON that had to be light, and is not. */
export function tooHeavy(what: string, advice: string): Refusal {
  const limit = `${BULKY_BYTES / MIB} MiB and ${counted(LIGHT_VALUES, "value")}`;
  return new Refusal("limit_exceeded", `${what} is over the limit of ${limit}. ${advice}`);
}

export function tooManyValues(what: string, advice: string): Refusal {
  return new Refusal("limit_exceeded", `${what} holds far more values than any valid one. ${advice}`);
}
