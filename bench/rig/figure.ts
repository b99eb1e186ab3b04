export interface Figure {
  name: string;
  value: number;
  unit: string;
  baseline: { name: string; value: number };
  /** Bounds on the value divided by the baseline, and on the value itself. */
  target?: { atMost?: number; atLeast?: number; under?: number };
}

/** One row of the benchmark. `cluster` is the URL of Postgres. */
export type Row = (cluster: string) => Promise<Figure[]>;

export const HEADING = "| Figure | Measured | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|";

const shown = (number: number): string => number.toLocaleString("en", { maximumSignificantDigits: 3 });

export function isMet({ value, baseline, target = {} }: Figure): boolean {
  const { atMost = Infinity, atLeast = 0, under = Infinity } = target;
  return value / baseline.value <= atMost && value / baseline.value >= atLeast && value < under;
}

export function lineOf(figure: Figure): string {
  const { name, value, unit, baseline, target } = figure;
  const bounds = [
    target?.atMost && `≤ ${shown(target.atMost)}`,
    target?.atLeast && `≥ ${shown(target.atLeast)}`,
    target?.under && `under ${target.under} ${unit}`,
  ];
  const cells = [
    name,
    `${shown(value)} ${unit}`,
    `${shown(baseline.value)} ${unit}, ${baseline.name}`,
    shown(value / baseline.value),
    bounds.filter(Boolean).join(", "),
    target ? (isMet(figure) ? "met" : "MISSED") : "",
  ];
  return `| ${cells.join(" | ")} |`;
}
