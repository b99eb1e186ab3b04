import type { Budget } from "../budget.js";
import { DocumentError } from "../document-error.js";
import type { ExampleSource } from "../inclusion/comparer.js";
import type { Change, Example } from "../result.js";
import { accepts } from "../schema/accepts.js";
import { counterexamplesFor } from "./counterexamples.js";
import { MAX_EXAMPLE_LENGTH } from "./scalars.js";
import { secondOpinion } from "./second-opinion.js";
import { first } from "./sequences.js";

const STEPS_PER_SOURCE = 30_000;
const CANDIDATES_TRIED = 24;
/** After this many searches have run out of steps, the rest would only keep the caller waiting. */
const MAX_EXHAUSTED = 20;

/** Gives each change its example, where one is found and confirmed. The verdicts are final by now. */
export function addExamples(
  changes: readonly Change[],
  exampleSources: ReadonlyMap<Change, ExampleSource[]>,
  budget: Budget,
): void {
  let exhausted = 0;
  for (const change of changes) {
    for (const source of exampleSources.get(change) ?? []) {
      if (change.example || exhausted >= MAX_EXHAUSTED) break;
      budget.restart(STEPS_PER_SOURCE);
      try {
        const example = search(source);
        if (example) change.example = example;
      } catch (error) {
        // A search that is too long or too deep costs its example, and nothing else.
        if (!(error instanceof DocumentError || error instanceof RangeError)) throw error;
        exhausted++;
      }
    }
  }
}

function search(source: ExampleSource): Example | undefined {
  const validIn = source.root.fromBefore ? "before" : "after";
  const valid = source.site[validIn];
  const refusing = source.site[validIn === "before" ? "after" : "before"];
  const { from, to } = source.root;
  if (!valid.exists) return undefined;
  for (const candidate of first(counterexamplesFor(source), CANDIDATES_TRIED)) {
    const json = JSON.stringify(candidate);
    if (json.length > MAX_EXAMPLE_LENGTH) continue;
    // What is checked is what the caller will get.
    const value: unknown = JSON.parse(json);
    if (accepts(from, value) !== true || accepts(to, value) !== false) continue;
    const { patterns } = from.reader;
    if (secondOpinion(valid, value, patterns) !== true || secondOpinion(refusing, value, patterns) !== false) continue;
    const { pointer, file } = valid.file.document.schemaAsWritten(valid);
    return { value, schemaPath: pointer, ...(file.name ? { file: file.name } : {}), validIn };
  }
  return undefined;
}
