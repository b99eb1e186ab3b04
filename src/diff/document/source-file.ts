import { isObject, type JsonObject, textOf } from "../json.js";
import { schemasOfTools } from "../mcp/tool-list.js";
import { memo } from "../memo.js";
import type { Document } from "./document.js";
import { Place } from "./place.js";
import { splitReference } from "./reference.js";
import { walkStructure } from "./walk.js";

/** The identifiers that a file declares. */
interface Index {
  byValue: Map<unknown, Place>;
  byUri: Map<string, Place>;
  anchors: Map<string, Place[]>;
}

/** One parsed file of a document, with its `$id`s and anchors, which are only looked for when one is needed. */
export class SourceFile {
  readonly root: Place;
  readonly #idKeyword: string;
  /** Schemas that are resources of their own without an `$id`. */
  readonly #embedded: ReadonlySet<unknown>;
  #index: Index | undefined;

  constructor(
    readonly document: Document,
    readonly path: string,
    value: unknown,
  ) {
    this.#idKeyword = isObject(value) && isDraft4(value) ? "id" : "$id";
    this.#embedded = new Set(schemasOfTools(value).filter(isObject));
    this.root = new Place(value, this);
  }

  /** The path, for all but the root document. */
  get name(): string | undefined {
    return this.path === this.document.rootPath ? undefined : this.path;
  }

  startsResource(value: unknown): boolean {
    return this.#idOf(value) !== undefined || (this.#embedded.size > 0 && this.#embedded.has(value));
  }

  #idOf(value: unknown): string | undefined {
    const id = isObject(value) && (this.#idKeyword === "id" ? value.id : value.$id);
    return typeof id === "string" && !id.startsWith("#") ? id : undefined;
  }

  /** The absolute form of an address that is written under `base`. */
  uriOf(address: string, base: Place): string {
    const outer = base.parent ? this.uriOf("", base.parent.base) : this.#ownUri();
    const id = splitReference(this.#idOf(base.value) ?? "").address;
    const own = URL.parse(id, outer)?.href ?? id;
    return address === "" ? own : (URL.parse(address, own)?.href ?? address);
  }

  resourceAt(uri: string): Place | undefined {
    if (this.root.fields.$self !== undefined && uri === this.#ownUri()) return this.root;
    return this.#identifiers().byUri.get(uri);
  }

  resourceOf(value: unknown): Place | undefined {
    return this.#identifiers().byValue.get(value);
  }

  anchored(name: string): Place[] {
    return this.#identifiers().anchors.get(name) ?? [];
  }

  /** OpenAPI 3.2 lets a document state its address. */
  #ownUri(): string {
    const { $self } = this.root.fields;
    const stored = `file:///${encodeURI(this.path.toWellFormed())}`;
    return (typeof $self === "string" && URL.parse(splitReference($self).address, stored)?.href) || stored;
  }

  #identifiers(): Index {
    if (this.#index) return this.#index;
    const index: Index = { byValue: new Map(), byUri: new Map(), anchors: new Map() };
    walkStructure(this.root.value, (object, keys) => {
      if (this.#idOf(object) !== undefined) {
        const place = this.root.descend(keys);
        index.byValue.set(object, place);
        index.byUri.set(this.uriOf("", place), place);
      }
      const id = object[this.#idKeyword];
      for (const name of [object.$anchor, object.$dynamicAnchor, typeof id === "string" && id.split("#")[1]]) {
        if (name && typeof name === "string") memo(index.anchors, name, () => []).push(this.root.descend(keys));
      }
    });
    this.#index = index;
    return index;
  }
}

function isDraft4({ $schema, $id, id }: JsonObject): boolean {
  return $schema === undefined ? $id === undefined && typeof id === "string" : /draft-0[34]/.test(textOf($schema));
}
