import { posix } from "node:path";
import { Refusal } from "../../base/errors.js";
import { quoted } from "../../base/text.js";
import { outsideWorkingDirectory } from "../../comparison/refusals.js";

/** Absolute on any system, with a backslash, or with a dot, a slash or a percent sign spelled as an escape. */
const ESCAPES = /^\/|^[a-z]:|^[a-z][a-z0-9+.-]*:\/|\\|%(?:2e|2f|5c|25|00)/i;

/** A path as the workspace stores it. It is a name in a table, and never touches the server's disk. */
export function workspacePath(typed: string): string {
  const path = posix.normalize(typed);
  if (ESCAPES.test(typed) || path === ".." || path.startsWith("../")) {
    throw outsideWorkingDirectory(
      typed,
      '(the project\'s workspace). Use a relative path with forward slashes, such as "api/openapi.yaml".',
    );
  }
  if (path === "." || path.endsWith("/") || /[\p{Cc}\p{Cs}\uFFFD]/u.test(path)) {
    throw new Refusal("invalid_arguments", `${quoted(typed)} is not a file name. Use one such as "api/openapi.yaml".`);
  }
  return path;
}
