import type { Budget } from "../budget.js";
import { DocumentError } from "../document-error.js";
import type { Lead } from "../inclusion/comparer.js";
import type { Change, Example } from "../result.js";
import { accepts } from "../schema/accepts.js";
import { referee } from "./referee.js";
import { MAX_EXAMPLE_LENGTH } from "./scalars.js";
import { first } from "./sequences.js";
import { witnessesFor } from "./witnesses.js";

const STEPS_PER_LEAD = 30_000;
const WITNESSES_TRIED = 24;
/** After this many searches have run out of steps, the rest would only keep the caller waiting. */
const MAX_EXHAUSTED = 20;

/** Gives each change its example, where one is found and confirmed. The verdicts are final by now. */
export function addExamples(changes: readonly Change[], leads: ReadonlyMap<Change, Lead[]>, budget: Budget): void {
  let exhausted = 0;
  for (const change of changes) {
    for (const lead of leads.get(change) ?? []) {
      if (change.example || exhausted >= MAX_EXHAUSTED) break;
      budget.restart(STEPS_PER_LEAD);
      try {
        const example = search(lead);
        if (example) change.example = example;
      } catch (error) {
        // A search that is too long or too deep costs its example, and nothing else.
        if (!(error instanceof DocumentError || error instanceof RangeError)) throw error;
        exhausted++;
      }
    }
  }
}

function search(lead: Lead): Example | undefined {
  const validIn = lead.root.fromBefore ? "before" : "after";
  const [valid, refusing] = [lead.site[validIn], lead.site[validIn === "before" ? "after" : "before"]];
  const { from, to } = lead.root;
  if (!valid.exists) return undefined;
  for (const witness of first(witnessesFor(lead), WITNESSES_TRIED)) {
    const json = JSON.stringify(witness);
    if (json.length > MAX_EXAMPLE_LENGTH) continue;
    // What is checked is what the caller will get.
    const value: unknown = JSON.parse(json);
    if (accepts(from, value) !== true || accepts(to, value) !== false) continue;
    const { patterns } = from.reader;
    if (referee(valid, value, patterns) !== true || referee(refusing, value, patterns) !== false) continue;
    const { pointer, file } = valid.file.document.asWritten(valid);
    return { value, schemaPath: pointer, ...(file.name ? { file: file.name } : {}), validIn };
  }
  return undefined;
}
