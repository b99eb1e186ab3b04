import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import type { Sameness } from "../document/sameness.js";
import type { Encoding } from "../inclusion/as-text.js";
import type { SchemaComparer } from "../inclusion/comparer.js";
import { annotationChanges } from "../report/annotations.js";
import type { Changes } from "../report/changes.js";
import type { Finding } from "../report/finding.js";
import { type Redirect, redirected, redirectOf } from "../report/redirect.js";
import { unresolvedFinding } from "../report/unresolved.js";
import type { Direction } from "../result.js";
import { type Both, both } from "../sides.js";

export interface Comparison {
  changes: Changes;
  sameness: Sameness;
  schemas: SchemaComparer;
}

const ANNOTATIONS = ["summary", "description", "example", "examples", "externalDocs", "tags"];

/** The operation and direction that findings are reported for. */
export class Scope {
  constructor(
    readonly comparison: Comparison,
    readonly operation?: string,
    readonly direction?: Direction,
    readonly redirect?: Redirect,
  ) {}

  /** Whether the API's users write this message. They read it otherwise. */
  get isSent(): boolean {
    return this.direction !== "response";
  }

  toward(direction: Direction): Scope {
    return new Scope(this.comparison, this.operation, direction);
  }

  /** The scope for what is inside a parameter, body, response or header, which may now be another component. */
  inside(uses: Both<Place>, subject: string): Scope {
    const components = both(uses, (use) => (use.fields.$ref === undefined ? undefined : follow(use).end));
    const redirect = this.redirect ?? redirectOf(uses, components, () => subject);
    return new Scope(this.comparison, this.operation, this.direction, redirect);
  }

  /** The scope for two different things that describe the same message, such as a status and the default. */
  across(at: Place, preface: string): Scope {
    return new Scope(this.comparison, this.operation, this.direction, { at, trail: "", preface });
  }

  report(finding: Finding): void {
    this.comparison.changes.add(redirected(finding, this.redirect), this.direction, this.operation);
  }

  same({ before, after }: Both<Place>): boolean {
    return this.comparison.sameness.same(before, after);
  }

  compareSchemas({ before, after }: Both<Place>, encoding?: Encoding): void {
    const { operation, direction = "request", redirect } = this;
    this.comparison.schemas.compare({ before, after, operation, direction, redirect, encoding });
  }

  compareAnnotations(
    { before, after }: Both<Place>,
    subject: string,
    keywords = ANNOTATIONS,
    objectsOf = chainOf,
  ): void {
    const findings = annotationChanges(objectsOf(before), objectsOf(after), keywords, subject);
    for (const finding of findings) this.report(finding);
  }

  /** The objects that two places stand for; undefined where they are alike, or a reference cannot be followed. */
  resolve(places: Both<Place>): Both<Place> | undefined {
    if (this.same(places)) return undefined;
    const before = follow(places.before);
    const after = follow(places.after);
    if (!before.unresolved && !after.unresolved) return { before: before.end, after: after.end };
    if (before.unresolved?.target !== after.unresolved?.target) {
      this.reportUnresolved(after.unresolved ? places.after : places.before);
    }
    return undefined;
  }

  /** Tells whether there was such a reference to report. */
  reportUnresolved(place: Place): boolean {
    const { end, unresolved } = follow(place);
    if (unresolved) this.report(unresolvedFinding({ ...unresolved, holder: end }));
    return unresolved !== undefined;
  }

  /** Reports a change of `required` on a parameter, body or header. */
  reportRequired({ before, after }: Both<boolean>, at: Place, subject: string): void {
    if (before === after) return;
    const now = after ? "required" : "optional";
    this.report({ code: `became-${now}`, at, message: () => `${subject} is now ${now}` });
  }
}

/** A place, and those that its `$ref` leads to. */
export function chainOf(place: Place): Place[] {
  return follow(place).chain;
}

export function isRequired(place: Place): boolean {
  const { required } = follow(place).end.fields;
  // YAML 1.1, which many tools still read, takes these words for true.
  return required === true || (typeof required === "string" && /^(true|yes|on)$/i.test(required));
}

export function requiredOrOptional(place: Place): "required" | "optional" {
  return isRequired(place) ? "required" : "optional";
}

/** One member of each side. */
export function member(places: Both<Place>, key: string): Both<Place> {
  return both(places, (place) => place.at(key));
}

/** The members of a map that may also hold extensions. */
export function withoutExtensions(place: Place): Place[] {
  return place.members().filter(({ key }) => !key.startsWith("x-"));
}

/** OpenAPI says to ignore a Content-Type among these: the media type describes it. */
export function headersIn(map: Place): Place[] {
  return map.members().filter(({ key }) => key.toLowerCase() !== "content-type");
}
