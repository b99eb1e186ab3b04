import { posix } from "node:path";
import type { Budget } from "../budget.js";
import { onSide } from "../document-error.js";
import { canonical } from "../json.js";
import { memo } from "../memo.js";
import type { DocumentFiles, Side } from "../result.js";
import { Place } from "./place.js";
import { pointerKeys, splitReference, workspacePath } from "./reference.js";
import { SourceFile } from "./source-file.js";

/** A reference whose target cannot be read. */
export interface Unresolved {
  /** Equal for references that would reach the same target. */
  target: string;
  reference: string;
  cause:
    | "is remote"
    | "leaves the workspace"
    | "has no target"
    | "only leads to itself"
    | "has several targets"
    | "is empty (YAML reads an unquoted # as a comment)";
}

/** One side of a comparison: the root file, and the files that its references reach. */
export class Document {
  readonly rootPath: string;
  readonly root: Place;
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #resolved = new Map<Place, Map<string, Place | Unresolved>>();

  constructor(
    readonly side: Side,
    value: unknown,
    readonly budget: Budget,
    private readonly workspace?: DocumentFiles,
  ) {
    this.rootPath = workspace?.root ?? "";
    const file = new SourceFile(this, this.rootPath, value);
    this.#files.set(this.rootPath, file);
    this.root = file.root;
  }

  /** Where OpenAPI 3 and Swagger 2 keep their named schemas. */
  get schemaMaps(): Place[] {
    return [this.root.at("components").at("schemas"), this.root.at("definitions")];
  }

  /** The target of a reference that is written at or under `from`. */
  resolve(reference: string, from: Place, keyword = "$ref"): Place | Unresolved {
    const target = this.#resolved.get(from.base)?.get(reference) ?? this.#resolveAnew(reference, from.base);
    return keyword === "$ref" || !(target instanceof Place) ? target : this.#outermost(reference, target);
  }

  /** A workspace path as seen from the root document's folder, on which two copies of that folder agree. */
  fromRoot(path: string): string {
    return posix.relative(posix.join("/", this.rootPath, ".."), posix.join("/", path));
  }

  /** This document's version of a file of the other one, if its references have reached that. */
  counterpartOf({ name, document }: SourceFile): SourceFile | undefined {
    return this.#files.get(name ? posix.join(this.rootPath, "..", document.fromRoot(name)) : this.rootPath);
  }

  /** Where the author wrote a message's schema. */
  schemaAsWritten(schema: Place): Place {
    return schema;
  }

  /** The place in the author's text that one of this document's places comes from. */
  asWritten(place: Place): Place {
    return place;
  }

  #resolveAnew(reference: string, base: Place): Place | Unresolved {
    const target = this.#find(reference, base);
    memo(this.#resolved, base, () => new Map<string, Place | Unresolved>()).set(reference, target);
    return target;
  }

  #find(reference: string, base: Place): Place | Unresolved {
    const { address, fragment } = splitReference(reference);
    const { file } = base;
    if (address === "") {
      // OpenAPI documents often give a schema an $id and still point from the top of the file.
      const target = locate(base, fragment) ?? locate(file.root, fragment);
      return target ?? { target: reference, reference, cause: "has no target" };
    }
    const uri = file.uriOf(address, base);
    const path = workspacePath(address, file.path, file.root.fields.$self);
    const resource = file.resourceAt(uri) ?? this.root.file.resourceAt(uri) ?? this.#load(path)?.root;
    const target = resource && locate(resource, fragment);
    if (target) return target;
    if (!resource && !uri.startsWith("file:")) return { target: `${uri}#${fragment}`, reference, cause: "is remote" };
    const folder = this.fromRoot(posix.dirname(file.path));
    const cause = path || resource ? "has no target" : "leaves the workspace";
    return { target: `${posix.join(folder, address)}#${fragment}`, reference, cause };
  }

  /** A dynamic reference goes to the outermost resource with its anchor. Only the root is outermost for certain. */
  #outermost(reference: string, target: Place): Place | Unresolved {
    if (target.fields.$recursiveAnchor === true) return this.root.fields.$recursiveAnchor ? this.root : target;
    const name = target.fields.$dynamicAnchor;
    if (name !== splitReference(reference).fragment) return target;
    const anchored = [...this.root.file.anchored(name), ...target.file.anchored(name)];
    const candidates = [...new Set(anchored)].filter((place) => place.fields.$dynamicAnchor === name);
    const outermost = candidates.find((place) => place.base === this.root);
    if (outermost || candidates.length < 2) return outermost ?? target;
    return { target: canonical(candidates.map(({ value }) => value)), reference, cause: "has several targets" };
  }

  #load(path: string | undefined): SourceFile | undefined {
    if (path === undefined) return undefined;
    return memo(this.#files, path, () => {
      const value = onSide(this.side, () => this.workspace?.read(path));
      return value === undefined ? undefined : new SourceFile(this, path, value);
    });
  }
}

function locate(resource: Place, fragment: string): Place | undefined {
  if (fragment !== "" && !fragment.startsWith("/")) {
    return resource.file.anchored(fragment).find((place) => place.base === resource);
  }
  const target = resource.descend(pointerKeys(fragment));
  // A reference to text or a number reaches nothing that could be compared.
  return typeof target.value === "boolean" || (typeof target.value === "object" && target.value) ? target : undefined;
}

/** The target of the reference that `holder` has under this keyword. */
export function targetOf(holder: Place, keyword = "$ref"): Place | Unresolved {
  return holder.file.document.resolve(String(holder.fields[keyword]), holder, keyword);
}

function circular(holder: Place): Unresolved {
  const reference = String(holder.fields.$ref);
  return { target: "a loop", reference, cause: "only leads to itself" };
}

/** Follows a chain of `$ref`s. The last place is the object meant, or with `unresolved` the reference that fails. */
export function follow(start: Place): { chain: Place[]; end: Place; unresolved?: Unresolved } {
  if (typeof start.fields.$ref !== "string") return { chain: [start], end: start };
  const chain = new Set([start]);
  let end = start;
  while (typeof end.fields.$ref === "string") {
    const target = targetOf(end);
    if (!(target instanceof Place)) return { chain: [...chain], end, unresolved: target };
    if (chain.has(target)) return { chain: [...chain], end, unresolved: circular(end) };
    start.file.document.budget.spend();
    chain.add(target);
    end = target;
  }
  return { chain: [...chain], end };
}
