import { Budget } from "./budget.js";
import { Document } from "./document/document.js";
import { kindOfBoth } from "./document/kind.js";
import type { Place } from "./document/place.js";
import { Sameness } from "./document/sameness.js";
import { isSwagger, UpgradedSwagger } from "./document/swagger.js";
import { DocumentError } from "./document-error.js";
import { addExamples } from "./examples/add-examples.js";
import { SchemaComparer } from "./inclusion/comparer.js";
import { compareOpenapi, hasRoutes } from "./openapi/operations.js";
import type { Comparison } from "./openapi/scope.js";
import { Changes, summarise } from "./report/changes.js";
import { reportOtherUnresolved } from "./report/unresolved.js";
import type { CompareOptions, DiffResult, DocumentKind, Side } from "./result.js";
import { type Both, both } from "./sides.js";
import { compareDefinitions, compareJsonSchemas, reportChangedComponents } from "./standalone.js";

/** Finds what changed between two parsed documents. It throws a DocumentError for those that cannot be compared. */
export function compare(before: unknown, after: unknown, options: CompareOptions = {}): DiffResult {
  const kind = kindOfBoth(before, after, options);
  const budget = new Budget();
  const [changes, sameness] = [new Changes(), new Sameness()];
  const schemas = new SchemaComparer(changes, sameness, budget, kind === "openapi");
  const open = (side: Side, value: unknown) => new Document(side, value, budget, options.files?.[side]);
  const documents = { before: open("before", before), after: open("after", after) };

  try {
    const roots = both(
      documents,
      (one) => (kind === "openapi" && isSwagger(one) ? new UpgradedSwagger(one) : one).root,
    );
    compareRoots(kind, roots, { changes, sameness, schemas }, options);
    schemas.finish();
    reportOtherUnresolved(documents.before, documents.after, changes);
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    const reason = "The schemas extend each other too deeply to compare. Shorten their chains of allOf, oneOf and not.";
    throw new DocumentError("limit_exceeded", reason);
  }

  const list = changes.list(options.ignoreRules);
  const { examples } = options;
  if (examples) addExamples(examples === true ? list : examples(list), schemas.exampleSources, budget);
  return { kind, ...summarise(list), changes: list };
}

function compareRoots(kind: DocumentKind, roots: Both<Place>, comparison: Comparison, { direction }: CompareOptions) {
  if (kind === "openapi") {
    compareOpenapi(roots, comparison);
    if (hasRoutes(roots)) return;
    compareDefinitions(roots, comparison, direction);
    reportChangedComponents(roots, comparison);
    return;
  }
  compareJsonSchemas(roots, comparison, direction);
  if (hasRoutes(roots) && !comparison.sameness.same(roots.before, roots.after)) {
    const message = () => 'the documents differ, but their paths are not compared under the kind "json-schema"';
    comparison.changes.add({
      code: "unverified-change",
      at: roots.after,
      message,
      dependsOn: [roots.before, roots.after],
    });
  }
}
