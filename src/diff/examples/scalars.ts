import { formatsOf } from "../schema/formats.js";
import { ENDS, LENGTH, limitOf, VALUE } from "../schema/limits.js";
import type { Shape } from "../schema/shape.js";

/** An example longer than this, as JSON, would not be read. */
export const MAX_EXAMPLE_LENGTH = 6000;

export const FORMAT_SAMPLES = new Map([
  ["date-time", "2024-01-31T09:30:00Z"],
  ["iso-date-time", "2024-01-31T09:30:00Z"],
  ["date", "2024-01-31"],
  ["time", "09:30:00Z"],
  ["iso-time", "09:30:00Z"],
  ["duration", "P1D"],
  ["email", "user@example.com"],
  ["idn-email", "user@example.com"],
  ["hostname", "example.com"],
  ["idn-hostname", "example.com"],
  ["ipv4", "192.0.2.1"],
  ["ipv6", "2001:db8::1"],
  ["uri", "https://example.com"],
  ["url", "https://example.com"],
  ["iri", "https://example.com"],
  ["uuid", "3fa85f64-5717-4562-b3fc-2c963f66afa6"],
  ["json-pointer", "/a"],
  ["json-pointer-uri-fragment", "#/a"],
  ["relative-json-pointer", "0/a"],
  ["byte", "YQ=="],
]);

/** Numbers to try: plain ones first, then those on and beside the bounds of the shape and of the hints. */
export function* numbersFor(shape: Shape, hints: readonly Shape[]): Generator<number> {
  const bounds = [...hints, shape]
    .flatMap((source) => ENDS.map((end) => limitOf(source, VALUE, end).value))
    .filter(Number.isFinite);
  const steps = [1, ...shape.each("multipleOf").map(({ value }) => Number(value))].reverse();
  for (const anchor of [1, ...bounds]) {
    for (const step of steps) {
      const nearest = Math.round(anchor / step);
      for (const offset of [0, 1, -1, 2, -2]) yield (nearest + offset) * step + 0;
    }
    yield* [anchor, anchor + 0.5, anchor - 0.5];
  }
  for (const low of bounds) for (const high of bounds) if (low < high) yield (low + high) / 2;
}

export function* stringsFor(shape: Shape, hints: readonly Shape[]): Generator<string> {
  const [format] = [...formatsOf(shape).keys()].flatMap((name) => FORMAT_SAMPLES.get(name) ?? []);
  if (format !== undefined) yield format;
  const patternsOf = (source: Shape) => source.each("pattern").map(({ value }) => String(value));
  const own = patternsOf(shape);
  const shortest = Math.ceil(limitOf(shape, LENGTH, "min").value);
  const beside = hints.flatMap((hint) => [
    limitOf(hint, LENGTH, "max").value + 1,
    limitOf(hint, LENGTH, "min").value - 1,
  ]);
  const lengths = [Math.max(shortest, 1), ...beside, shortest].filter(
    (length) => length >= 0 && length < MAX_EXAMPLE_LENGTH,
  );
  if (format !== undefined) {
    // A longer or shorter address is still an address.
    for (const length of lengths) yield format.replace("example", "e".repeat(Math.max(1, length - format.length + 7)));
  } else if (own.length === 0) {
    yield "string";
    for (const length of lengths) yield "a".repeat(length);
    for (const filler of "bcA1-") yield filler.repeat(lengths[0] ?? 0);
  }
  for (const { fields } of shape.conjuncts) {
    for (const given of [fields.example, fields.default, ...[fields.examples].flat()]) {
      if (typeof given === "string" && given.length <= 200) yield given;
    }
  }
  for (const avoided of [...(own.length > 0 ? [undefined] : []), ...hints.flatMap(patternsOf)]) {
    for (const length of new Set(lengths)) {
      const word = shape.reader.patterns.sample(own, length, avoided);
      if (word !== undefined) yield word;
    }
  }
  // For the patterns that have no automaton, which are mostly rules for passwords.
  if (own.length > 0) yield* ["string", "Aa1!".padEnd(Math.min(Math.max(shortest, 12), 100), "a")];
}
