import type { Budget } from "../budget.js";
import type { Place } from "../document/place.js";
import type { Sameness } from "../document/sameness.js";
import { memo, PairMemo } from "../memo.js";
import { Patterns } from "../pattern/patterns.js";
import type { Changes, Entry } from "../report/changes.js";
import type { Finding, Message } from "../report/finding.js";
import type { Redirect } from "../report/redirect.js";
import type { Change, Direction } from "../result.js";
import { classify, harms } from "../rules/classify.js";
import { type Schema, SchemaReader } from "../schema/schema.js";
import type { Both } from "../sides.js";
import { type Encoding, findingsAsText } from "./as-text.js";
import { blamed, redirectAlong, redirectAt } from "./blame.js";
import { PairGraph } from "./graph.js";
import type { Mismatch, Pair } from "./pair.js";
import { attributeOperations, Visit } from "./visits.js";

/** The schemas of one message, or of one part of it, on both sides. */
interface Site {
  before: Place;
  after: Place;
  direction: Direction;
  operation?: string | undefined;
  redirect?: Redirect | undefined;
  encoding?: Encoding | undefined;
}

/** Where to look for the example of a change. */
export interface ExampleSource {
  site: Site;
  root: Pair<Schema>;
  pair: Pair;
  mismatch: Mismatch;
}

const SOURCES_KEPT = 3;

/** Compares the schemas at each site, and reports what it finds for the site's direction. */
export class SchemaComparer {
  readonly readers: Both<SchemaReader>;
  readonly exampleSources = new Map<Change, ExampleSource[]>();
  readonly #graphs: Record<Direction, PairGraph>;
  readonly #visits = new Map<Encoding | undefined, PairMemo<Pair | Place | undefined, Visit>>();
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
    const before = this.readers.before.read(site.before);
    const after = this.readers.after.read(site.after);
    for (const root of graph.decidingFirst(graph.pairOf(before, after, true), graph.pairOf(after, before, false))) {
      if (!root) continue;
      const start = this.#visit(root, redirectAt(root, site, site.redirect), site.encoding);
      if (site.operation !== undefined) start.operations.push(site.operation);
      this.#explore(site, root, start);
    }
  }

  /** Call it after the last site. */
  finish(): void {
    attributeOperations(this.#explored);
  }

  /** Reports each pair that no earlier site has reached. */
  #explore(site: Site, root: Pair<Schema>, start: Visit): void {
    const pending = [start];
    for (const visit of pending) {
      if (visit.entries) continue;
      this.#explored.push(visit);
      const { pair, redirect, encoding } = visit;
      const asText = encoding?.isText ? findingsAsText(pair, site.direction) : undefined;
      if (asText) {
        visit.entries = asText.map((finding) => this.changes.add(blamed(finding, pair, redirect), site.direction));
        continue;
      }
      visit.entries = this.#report(site, root, visit);
      for (const edge of pair.edges) {
        const inner = edge.step ? encoding?.ofMember(edge.step) : encoding;
        const next = this.#visit(edge.pair, redirectAlong(pair, edge, redirect), inner);
        visit.next.push(next);
        next.previous.push(visit);
        pending.push(next);
      }
    }
  }

  #visit(pair: Pair, redirect: Redirect | undefined, encoding: Encoding | undefined): Visit {
    const visits = memo(this.#visits, encoding, () => new PairMemo<Pair | Place | undefined, Visit>());
    return visits.get(pair, redirect?.at, () => new Visit(pair, redirect, encoding));
  }

  #report(site: Site, root: Pair<Schema>, { pair, redirect }: Visit): Entry[] {
    const { direction } = site;
    const graph = this.#graphs[direction];
    const add = (finding: Finding) => {
      // Where the engine cannot say what changed, both schemas stand for the change.
      const whole = finding.code === "unverified-change" ? { ...finding, dependsOn: pair.places } : finding;
      return this.changes.add(blamed(whole, pair, redirect), direction);
    };
    graph.visit(pair);
    const entries = pair.notes.map(add);
    const effect = pair.fromBefore ? "narrows" : "widens";
    for (const mismatch of pair.mismatches) {
      if (!harms(effect, direction) && mismatch.code === "unverified-change") continue;
      const finding: Finding = { ...mismatch, effect };
      const entry = add(finding);
      entries.push(entry);
      const severity = classify(finding, direction);
      if (severity === "info" || !mismatch.hint) continue;
      const exampleSources = memo(this.exampleSources, entry.change, () => []);
      if (exampleSources.length < SOURCES_KEPT)
        exampleSources[severity === "breaking" ? "unshift" : "push"]({ site, root, pair, mismatch });
    }
    if (harms(effect, direction) && !pair.assumptions.every((assumption) => graph.fits(assumption, false))) {
      const message: Message = (nameOf) => `${nameOf(pair.place)} depends on a recursive schema that changed`;
      entries.push(add({ code: "unverified-change", at: pair.place, message }));
    }
    return entries;
  }
}
