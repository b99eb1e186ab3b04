import { Document, targetOf, type Unresolved } from "./document.js";
import { Place } from "./place.js";
import { type Origins, upgrade } from "./swagger-upgrade.js";

export function isSwagger({ root }: Document): boolean {
  return root.fields.swagger !== undefined && root.fields.openapi === undefined;
}

/** A Swagger 2.0 document as OpenAPI 3.0. Its schemas are references into the original, so their pointers stay true. */
export class UpgradedSwagger extends Document {
  constructor(
    private readonly original: Document,
    private readonly origins: Origins = new Map(),
  ) {
    super(original.side, upgrade(original.root, origins), original.budget);
  }

  override resolve(reference: string, _from: Place, keyword?: string): Place | Unresolved {
    return this.original.resolve(reference, this.original.root, keyword);
  }

  override schemaAsWritten(schema: Place): Place {
    const target = schema.fields.$ref !== undefined && targetOf(schema);
    return target instanceof Place ? target : schema;
  }

  override asWritten(place: Place): Place {
    const origin = this.origins.get(place.value);
    if (origin || !place.parent) return origin ?? this.original.root;
    const owner = this.asWritten(place.parent);
    return owner.at(place.key).exists ? owner.at(place.key) : owner;
  }
}
