import type { Place } from "../document/place.js";

export interface MediaType {
  at: Place;
  /** Without its charset, and without what makes no other media type: case, spaces and the order of parameters. */
  type: string;
  charset: string | undefined;
}

const CHARSET_ALIASES = new Map([
  ["latin1", "iso88591"],
  ["ascii", "usascii"],
]);

export function mediaTypeOf(at: Place): MediaType {
  const [essence, ...parameters] = at.key.toLowerCase().replace(/[\s"]/g, "").split(";");
  const isCharset = (parameter: string) => parameter.startsWith("charset=");
  const charset = parameters.find(isCharset)?.replace(/^charset=|[-_]/g, "");
  const others = parameters.filter((parameter) => parameter !== "" && !isCharset(parameter));
  return { at, type: [essence, ...others.sort()].join(";"), charset: CHARSET_ALIASES.get(charset ?? "") ?? charset };
}

/** Text with no stated charset is UTF-8. A server that states none, and a reader of a range, take any. */
export function canRead(reader: MediaType, { charset: written = "utf8" }: MediaType, isServer: boolean): boolean {
  if (reader.charset === undefined && (isServer || reader.type.includes("*"))) return true;
  const read = reader.charset ?? "utf8";
  return read === written || (written === "usascii" && /^(utf8|iso8859|windows125)/.test(read));
}

/** The most specific of the entries that applies to a media type. */
export function covering({ type, charset }: MediaType, entries: readonly MediaType[]): MediaType | undefined {
  const essence = type.replace(/;.*/s, "");
  const ranges = [type, essence, essence.replace(/\/[^+]*\+/, "/*+"), essence.replace(/\/.*/s, "/*"), "*/*"];
  for (const range of ranges) {
    const found = entries.filter((entry) => entry.type === range);
    if (found.length > 0) return found.find((entry) => entry.charset === charset) ?? found[0];
  }
  return undefined;
}
