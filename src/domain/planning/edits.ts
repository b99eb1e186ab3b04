import { Refusal } from "../../base/errors.js";

/** What an operation returns where it has no entity to show. */
export interface Confirmation {
  id: string;
  message: string;
}

/** Clients fill unused fields with "" or [], so those mean nothing, and an edit may turn out to be empty. */
export function requireChanges(changes: object): void {
  if (Object.values(changes).some((value) => value !== undefined)) return;
  throw new Refusal(
    "invalid_arguments",
    'This operation names nothing to change. Empty values ("", [], null) are ignored: to empty a field, use clear or ' +
      'remove. For the fields of a planning operation, call get_planning_status with describe: "<operation>".',
  );
}
