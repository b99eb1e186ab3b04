import { ApiError } from "../api/api-error.js";
import { FieldError, inWords } from "../api/explain.js";

/** For a form with one field that can be wrong: puts a refusal of what was sent beside it. */
export function blame(field: string): (error: unknown) => never {
  return (error) => {
    const isOfInput = error instanceof ApiError && (error.code === "invalid_arguments" || error.code === "conflict");
    throw isOfInput ? new FieldError(field, inWords(error)) : error;
  };
}
