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
}
