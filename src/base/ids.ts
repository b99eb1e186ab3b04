import { hash } from "node:crypto";
import { customAlphabet } from "nanoid";

const random = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 16);

export function newId(
  prefix: "prj" | "tok" | "spec" | "epic" | "tkt" | "bp" | "ws" | "fb" | "pr" | "wh" | "forge" | "mem" | "cli" | "con",
): string {
  return `${prefix}_${random()}`;
}

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content);
}
