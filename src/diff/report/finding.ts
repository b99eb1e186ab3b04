import type { Place } from "../document/place.js";
import type { RuleCode } from "../rules/index.js";
import type { Circumstance } from "../rules/rule.js";

/** Words a finding. It is handed the way to name a schema, which depends on how the schema was reached. */
export type Message = (nameOf: (schema: Place) => string) => string;

/** One difference between the documents, as it is detected: before it has a severity, or is merged with its repeats. */
export interface Finding {
  code: RuleCode;
  at: Place;
  /** Lazy, because most findings of trial comparisons are never shown. */
  message: Message;
  /** Whether fewer messages are valid now, or more. Unset where the difference matters in both directions. */
  effect?: "narrows" | "widens" | undefined;
  circumstance?: Circumstance | undefined;
  /** What makes two findings one change, where their messages differ. */
  identity?: string;
  before?: unknown;
  after?: unknown;
  /** What else tells it from another change of its rule at its place, such as a property's name. Never wording. */
  detail?: unknown;
  /** The parts of the documents that make up its substance, where `before` and `after` cannot hold that. */
  dependsOn?: readonly Place[] | undefined;
  /** Where the difference was found, if it is reported at a use of that place. */
  origin?: Place;
  /** For a removal that a sunset can excuse: the objects that described what is gone. */
  removed?: readonly Place[] | undefined;
  /** Set where `before` and `after` are a promise to clients, which only a policy holds an API to. */
  promise?: "sunset" | "stability";
}
