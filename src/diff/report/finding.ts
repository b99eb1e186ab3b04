import type { Place } from "../document/place.js";
import type { Severity } from "../result.js";
import type { RuleCode } from "../rules/index.js";

/** One difference between the documents, before it is merged with its repeats into a change. */
export interface Finding {
  code: RuleCode;
  at: Place;
  /** Lazy, because most findings of trial comparisons are never shown. */
  message: () => string;
  /** What makes two findings one change, where their messages differ. */
  identity?: string;
  /** In place of the rule's usual severity. */
  severity?: Severity | undefined;
  before?: unknown;
  after?: unknown;
  /** What else tells it from another change of its rule at its place, such as a property's name. Never wording. */
  detail?: unknown;
  /** The parts of the documents that make up its substance, where `before` and `after` cannot hold that. */
  dependsOn?: readonly Place[] | undefined;
  /** Where the difference was found, if it is reported at a use of that place. */
  origin?: Place;
}
