import { Refusal } from "../base/errors.js";
import { quoted } from "../base/text.js";
import { DocumentError } from "../diff/document-error.js";

export function outsideWorkingDirectory(path: string, advice: string): Refusal {
  return new Refusal("invalid_arguments", `Path ${quoted(path)} is outside the server's working directory ${advice}`);
}

/** The engine's errors as ours. Anything else is passed on as it is. */
export function asRefusal(error: unknown): unknown {
  if (!(error instanceof DocumentError)) return error;
  const { code, message, side, file, line } = error;
  return new Refusal(code, message, { side, file, line });
}
