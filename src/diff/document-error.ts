import type { Side } from "./result.js";

export type DocumentErrorCode = "invalid_document" | "limit_exceeded";

interface Whereabouts {
  side?: Side | undefined;
  file?: string | undefined;
  line?: number | undefined;
}

/** A document that cannot be compared. The message names the side, file and line where they are known. */
export class DocumentError extends Error {
  override readonly name = "DocumentError";
  readonly code: DocumentErrorCode;
  /** The cause alone, without the place. */
  readonly reason: string;
  readonly side?: Side;
  readonly file?: string;
  readonly line?: number;

  constructor(code: DocumentErrorCode, reason: string, { side, file, line }: Whereabouts = {}) {
    const name = side && file ? `The ${side} document (${file})` : side ? `The ${side} document` : file;
    const place = line === undefined ? name : name ? `${name}, line ${line}` : `Line ${line}`;
    super(place ? `${place}: ${reason}` : reason);
    this.code = code;
    this.reason = reason;
    if (side) this.side = side;
    if (file) this.file = file;
    if (line !== undefined) this.line = line;
  }

  withSide(side: Side): DocumentError {
    return new DocumentError(this.code, this.reason, { side, file: this.file, line: this.line });
  }
}

/** Does some reading for one side of a comparison, and names that side in any DocumentError. */
export function onSide<Result>(side: Side, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof DocumentError ? error.withSide(side) : error;
  }
}
