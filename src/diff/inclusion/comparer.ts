import type { Budget } from "../budget.js";
import type { Place } from "../document/place.js";
import type { Sameness } from "../document/sameness.js";
import { memo } from "../memo.js";
import { Patterns } from "../pattern/patterns.js";
import type { Changes, Entry } from "../report/changes.js";
import { subjectOf } from "../report/wording.js";
import type { Change, Direction } from "../result.js";
import { usualSeverity } from "../rules/index.js";
import { type Schema, SchemaReader } from "../schema/schema.js";
import { PairGraph } from "./graph.js";
import type { Escape, Pair } from "./pair.js";

/** The schemas of one message, or of one part of it, on both sides. */
export interface Site {
  before: Place;
  after: Place;
  direction: Direction;
  operation?: string | undefined;
}

/** Where to look for the example of a change. */
export interface Lead {
  site: Site;
  root: Pair<Schema>;
  pair: Pair;
  reason: Escape;
}

const LEADS_KEPT = 3;

/** Compares the schemas at each site, and classifies what it finds by the site's direction. */
export class SchemaComparer {
  readonly readers: Record<"before" | "after", SchemaReader>;
  readonly leads = new Map<Change, Lead[]>();
  readonly #graphs: Record<Direction, PairGraph>;
  readonly #entries = new Map<Pair, Entry[]>();
  readonly #reached = new Map<Pair, Set<Entry>>();

  constructor(
    private readonly changes: Changes,
    private readonly sameness: Sameness,
    budget: Budget,
    isApi: boolean,
  ) {
    const patterns = new Patterns(budget);
    this.readers = { before: new SchemaReader(budget, patterns), after: new SchemaReader(budget, patterns) };
    this.#graphs = {
      request: new PairGraph(sameness, budget, isApi, isApi ? "readOnly" : undefined),
      response: new PairGraph(sameness, budget, isApi, isApi ? "writeOnly" : undefined),
    };
  }

  compare(site: Site): void {
    if (this.sameness.same(site.before, site.after)) return;
    const graph = this.#graphs[site.direction];
    const [before, after] = [this.readers.before.read(site.before), this.readers.after.read(site.after)];
    for (const root of [graph.pairOf(before, after, true), graph.pairOf(after, before, false)]) {
      if (!root) continue;
      const entries = memo(this.#reached, root, () => this.#collect(site, root));
      if (site.operation !== undefined) for (const { operations } of entries) operations.add(site.operation);
    }
  }

  #collect(site: Site, root: Pair<Schema>): Set<Entry> {
    const entries = new Set<Entry>();
    const pairs = new Set<Pair>([root]);
    for (const pair of pairs) {
      for (const entry of memo(this.#entries, pair, () => this.#classify(site, root, pair))) entries.add(entry);
      for (const edge of pair.edges) pairs.add(edge.pair);
    }
    return entries;
  }

  #classify(site: Site, root: Pair<Schema>, pair: Pair): Entry[] {
    const { direction } = site;
    const graph = this.#graphs[direction];
    graph.visit(pair);
    const entries = pair.notes.map((note) => this.changes.add(note, direction));
    // A request is harmed by what narrowed, a response by what widened.
    const harms = pair.fromBefore === (direction === "request");
    for (const reason of pair.escapes) {
      if (!harms && reason.code === "unverified-change") continue;
      const severity = harms ? (reason.severity ?? usualSeverity(reason.code, direction)) : "info";
      const entry = this.changes.add({ ...reason, severity }, direction);
      entries.push(entry);
      if (severity === "info" || !reason.probe) continue;
      const leads = memo(this.leads, entry.change, () => []);
      if (leads.length < LEADS_KEPT) leads[severity === "breaking" ? "unshift" : "push"]({ site, root, pair, reason });
    }
    if (harms && !pair.premises.every((premise) => graph.fits(premise, false))) {
      const at = pair.home;
      const message = () => `${subjectOf(at)} depends on a recursive schema that changed`;
      entries.push(this.changes.add({ code: "unverified-change", at, message }, direction));
    }
    return entries;
  }
}
