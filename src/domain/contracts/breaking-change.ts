import { Refusal } from "../../base/errors.js";
import { counted, someOf } from "../../base/text.js";
import type { Verdict } from "./judge-changes.js";

const CHANGES_IN_MESSAGE = 5;
const EXAMPLE_CHARACTERS = 400;

/** The gate's refusal: the first changes in words, each with the payload that shows it, and all of them as data. */
export function breakingChange(refused: Verdict[], nextStep: string): Refusal {
  const changes = refused.flatMap(({ path, changes, fingerprints }) =>
    changes.slice(0, fingerprints.length).map((change) => ({ document: path, ...change })),
  );
  const total = refused.reduce((sum, { fingerprints }) => sum + fingerprints.length, 0);
  const lines = changes
    .slice(0, CHANGES_IN_MESSAGE)
    .map(({ code, message, operations, example, document, file = document, side, line }) => {
      const place = line ? ` ${side === "before" ? "Was at" : "At"} ${file}:${line}.` : "";
      const payload = example ? JSON.stringify(example.value) : "";
      const proof =
        example && payload.length <= EXAMPLE_CHARACTERS ? ` Valid only ${example.validIn} the change: ${payload}` : "";
      return `- ${code}${operations?.length ? ` (${operations.join(", ")})` : ""}: ${message}${place}${proof}`;
    });
  const documents = someOf(refused.map(({ path }) => path));
  return new Refusal(
    "breaking_change",
    [
      `${counted(total, "change")} to ${documents} would break its clients, or cannot be shown to be safe:`,
      ...lines,
      nextStep,
    ].join("\n"),
    { total, changes },
  );
}
