import type { Budget } from "../budget.js";
import type { Place } from "../document/place.js";
import type { Sameness } from "../document/sameness.js";
import { memo, PairMemo } from "../memo.js";
import { Patterns } from "../pattern/patterns.js";
import type { Changes, Entry } from "../report/changes.js";
import type { Finding } from "../report/finding.js";
import { type Redirect, redirected, redirectOf } from "../report/redirect.js";
import { subjectOf } from "../report/wording.js";
import type { Change, Direction } from "../result.js";
import { usualSeverity } from "../rules/index.js";
import { declarationsOf } from "../schema/properties.js";
import { type Schema, SchemaReader } from "../schema/schema.js";
import { isNamed, type Shape } from "../schema/shape.js";
import type { Both } from "../sides.js";
import { isOfShapes, PairGraph } from "./graph.js";
import type { Edge, Mismatch, Pair } from "./pair.js";
import { attributeOperations, Visit } from "./visits.js";

/** The schemas of one message, or of one part of it, on both sides. */
interface Site {
  before: Place;
  after: Place;
  direction: Direction;
  operation?: string | undefined;
  redirect?: Redirect | undefined;
}

/** Where to look for the example of a change. */
export interface ExampleSource {
  site: Site;
  root: Pair<Schema>;
  pair: Pair;
  mismatch: Mismatch;
}

const SOURCES_KEPT = 3;

/** Compares the schemas at each site, and classifies what it finds by the site's direction. */
export class SchemaComparer {
  readonly readers: Both<SchemaReader>;
  readonly exampleSources = new Map<Change, ExampleSource[]>();
  readonly #graphs: Record<Direction, PairGraph>;
  readonly #visits = new PairMemo<Pair | Place | undefined, Visit>();
  readonly #explored: Visit[] = [];

  constructor(
    private readonly changes: Changes,
    private readonly sameness: Sameness,
    budget: Budget,
    isApi: boolean,
  ) {
    const patterns = new Patterns(budget);
    this.readers = { before: new SchemaReader(budget, patterns), after: new SchemaReader(budget, patterns) };
    this.#graphs = {
      request: new PairGraph(sameness, budget, isApi, "request"),
      response: new PairGraph(sameness, budget, isApi, "response"),
    };
  }

  compare(site: Site): void {
    if (this.sameness.same(site.before, site.after)) return;
    const graph = this.#graphs[site.direction];
    const [before, after] = [this.readers.before.read(site.before), this.readers.after.read(site.after)];
    for (const root of graph.decidingFirst(graph.pairOf(before, after, true), graph.pairOf(after, before, false))) {
      if (!root) continue;
      const start = this.#visit(root, redirectAt(root, site, site.redirect));
      if (site.operation !== undefined) start.operations.push(site.operation);
      this.#explore(site, root, start);
    }
  }

  /** Call it after the last site. */
  finish(): void {
    attributeOperations(this.#explored);
  }

  /** Classifies each pair that no earlier site has reached. */
  #explore(site: Site, root: Pair<Schema>, start: Visit): void {
    const pending = [start];
    for (const visit of pending) {
      if (visit.entries) continue;
      visit.entries = this.#classify(site, root, visit);
      this.#explored.push(visit);
      for (const edge of visit.pair.edges) {
        const next = this.#visit(edge.pair, redirectAlong(visit.pair, edge, visit.redirect));
        visit.next.push(next);
        next.previous.push(visit);
        pending.push(next);
      }
    }
  }

  #visit(pair: Pair, redirect: Redirect | undefined): Visit {
    return this.#visits.get(pair, redirect?.at, () => new Visit(pair, redirect));
  }

  #classify(site: Site, root: Pair<Schema>, { pair, redirect }: Visit): Entry[] {
    const { direction } = site;
    const graph = this.#graphs[direction];
    const add = (finding: Finding) => {
      // Where the engine cannot say what changed, both schemas stand for the change.
      const whole = finding.code === "unverified-change" ? { ...finding, dependsOn: pair.places } : finding;
      return this.changes.add(redirected(whole, redirect), direction);
    };
    graph.visit(pair);
    const entries = pair.notes.map(add);
    // A request is harmed by what narrowed, a response by what widened.
    const harms = pair.fromBefore === (direction === "request");
    for (const mismatch of pair.mismatches) {
      if (!harms && mismatch.code === "unverified-change") continue;
      const severity = harms ? (mismatch.severity ?? usualSeverity(mismatch.code, direction)) : "info";
      const entry = add({ ...mismatch, severity });
      entries.push(entry);
      if (severity === "info" || !mismatch.hint) continue;
      const exampleSources = memo(this.exampleSources, entry.change, () => []);
      if (exampleSources.length < SOURCES_KEPT)
        exampleSources[severity === "breaking" ? "unshift" : "push"]({ site, root, pair, mismatch });
    }
    if (harms && !pair.assumptions.every((assumption) => graph.fits(assumption, false))) {
      const message = () => `${subjectOf(pair.place)} depends on a recursive schema that changed`;
      entries.push(add({ code: "unverified-change", at: pair.place, message }));
    }
    return entries;
  }
}

/** The redirect that holds for a member's findings. */
function redirectAlong(parent: Pair, { pair, step }: Edge, outer: Redirect | undefined): Redirect | undefined {
  if (!step || !isOfShapes(parent)) return outer;
  const useIn = (shape: Shape) =>
    "property" in step
      ? declarationsOf(shape, step.property)[0]
      : shape.each("item" in step ? "items" : "additionalProperties")[0];
  const { before, after } = parent.inOrder(useIn(parent.from), useIn(parent.to));
  return before && after ? redirectAt(pair, { before, after }, outer) : outer;
}

function redirectAt(pair: Pair, uses: Both<Place>, outer: Redirect | undefined) {
  const named = pair.inOrder(pair.from.named, pair.to.named);
  // Inside a component that both sides use, a difference is that component's own again.
  if (named.before && named.before.key === named.after?.key) return undefined;
  // A component that was only wrapped, or joined by others, is still in use.
  const isStillUsed = usesComponent(pair.to, pair.from.named) || usesComponent(pair.from, pair.to.named);
  return outer ?? (isStillUsed ? undefined : redirectOf(uses, named, () => subjectOf(uses.after)));
}

function usesComponent(side: Schema | Shape, component: Place | undefined): boolean {
  const shapes = "parts" in side ? side.nonNullShapes : [side];
  return (
    !!component &&
    shapes.some(({ conjuncts }) => conjuncts.some((conjunct) => isNamed(conjunct) && conjunct.key === component.key))
  );
}
