import { type PointerEvent, type ReactNode, useState } from "react";
import { serverNow } from "../api/clock.js";
import type { ImplementationReport } from "../api/types.js";
import { Section } from "../ui/page.js";
import { figure } from "../words.js";
import { runningTotals } from "./running-totals.js";

const LINES = [4, 3, 2, 1, 0];

const utcDay = (time = 0): string =>
  new Date(time).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** The distance between two of the four grid lines: a round number that leaves room for `most`. */
function gridStep(most: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  return Math.ceil(most / 4 / unit) * unit;
}

export function BurnUp({ days }: Pick<ImplementationReport, "days">): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const totals = runningTotals(days, serverNow());
  const last = totals.at(-1);
  const shown = totals.at(pointed ?? -1);
  if (!last || !shown) return null;
  const step = gridStep(last.planned);
  const width = totals.length - 1;
  const height = 4 * step;
  const line = (series: "planned" | "done"): string =>
    totals.map((total, x) => `${x},${height - total[series]}`).join(" ");

  function point({ clientX, currentTarget }: PointerEvent): void {
    const box = currentTarget.getBoundingClientRect();
    setPointed(Math.round((width * Math.max(0, clientX - box.left)) / box.width));
  }

  const legend = (
    <small className="row chart-key">
      {utcDay(shown.time)}
      <span className="planned">{figure(shown.planned)} planned</span>
      <span className="done">{figure(shown.done)} done</span>
    </small>
  );
  return (
    <Section title="Burn-up" action={legend}>
      <div className="box burn-up">
        <small className="scale number" aria-hidden="true">
          {LINES.map((index) => (
            <span key={index}>{figure(index * step)}</span>
          ))}
        </small>
        <svg
          viewBox={`0 0 ${width} ${height}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`${last.done} of ${last.planned} tickets done by ${utcDay(last.time)}`}
          onPointerMove={point}
          onPointerLeave={() => setPointed(undefined)}
        >
          <path className="grid" d={LINES.map((index) => `M0,${index * step}H${width}`).join("")} />
          {pointed !== undefined && <path className="pointed" d={`M${pointed},0V${height}`} />}
          <polygon points={`${line("done")} ${width},${height}`} />
          <polyline className="planned" points={line("planned")} />
          <polyline className="done" points={line("done")} />
        </svg>
        <small className="dates" aria-hidden="true">
          <span>{utcDay(totals[0]?.time)}</span>
          <span>{utcDay(last.time)}</span>
        </small>
      </div>
    </Section>
  );
}
