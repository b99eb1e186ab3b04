import { Budget } from "./budget.js";
import { Document } from "./document/document.js";
import { surveyReferences } from "./document/references.js";
import { Sameness } from "./document/sameness.js";
import { DocumentError } from "./document-error.js";
import { addExamples } from "./examples/add-examples.js";
import { SchemaComparer } from "./inclusion/comparer.js";
import { KINDS, kindOfBoth } from "./kinds.js";
import { hasRoutes } from "./openapi/operations.js";
import { PolicyStage } from "./policy/apply-policy.js";
import { isDate } from "./policy/dates.js";
import { readPolicy } from "./policy/policy.js";
import { Changes, inOrder, summarise } from "./report/changes.js";
import { addLines } from "./report/lines.js";
import { unreachedSchemas } from "./report/unreached.js";
import { reportOtherUnresolved } from "./report/unresolved.js";
import type { CompareOptions, DiffResult, DocumentKind, Side } from "./result.js";
import { type Both, both } from "./sides.js";

/**
 * Finds what changed between two parsed documents: it detects differences, classifies them by the rules, and applies
 * the policy. It throws a DocumentError for documents that cannot be compared, and a PolicyError for a faulty policy.
 */
export function compare(before: unknown, after: unknown, options: CompareOptions = {}): DiffResult {
  const { today, ignoreRules = [], examples } = options;
  if (today !== undefined && !isDate(today)) throw new RangeError("today must be a date such as 2027-03-01.");
  const policy = readPolicy(options.policy);
  const kind = kindOfBoth(before, after, options);
  const budget = new Budget();
  const open = (side: Side, value: unknown) => new Document(side, value, budget, options.files?.[side]);
  const documents = { before: open("before", before), after: open("after", after) };

  const { changes, schemas, unreached } = detect(kind, documents, options.direction);
  const stage = new PolicyStage(policy, today, changes.operations);
  const all = stage.apply(changes.finish());
  const entries = all.filter(({ change }) => !ignoreRules.includes(change.code));

  if (options.lines) addLines(entries, documents.after);
  const list = inOrder(entries);
  if (examples) addExamples(examples === true ? list : examples(list), schemas.exampleSources, budget);
  return {
    kind,
    ...summarise(list),
    ...(unreached.length > 0 && { unreachedSchemas: unreached }),
    ...stage.idleAccepts(all.map(({ change }) => change)),
    changes: list,
  };
}

function detect(kind: DocumentKind, documents: Both<Document>, direction: CompareOptions["direction"]) {
  const changes = new Changes();
  const sameness = new Sameness();
  const schemas = new SchemaComparer(changes, sameness, documents.after.budget, KINDS[kind].isApi);
  try {
    const roots = both(documents, KINDS[kind].rootOf);
    KINDS[kind].compare(roots, { changes, sameness, schemas }, direction);
    schemas.finish();
    const { dangling, unused } = surveyReferences(documents.after);
    reportOtherUnresolved(documents.before, dangling, changes);
    const unreached = kind === "openapi" && hasRoutes(roots) ? unreachedSchemas(unused, documents.before) : [];
    return { changes, schemas, unreached };
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    const reason = "The schemas extend each other too deeply to compare. Shorten their chains of allOf, oneOf and not.";
    throw new DocumentError("limit_exceeded", reason);
  }
}
