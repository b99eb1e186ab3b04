const text = { type: "string" };

/** A pet with these required fields, and optional ones. */
const pet = (required, optional = []) => ({
  type: "object",
  required,
  properties: Object.fromEntries([...required, ...optional].map((name) => [name, text])),
});

/** An API, as JSON text, whose `GET /pets/{id}` answers with this schema. */
export function petsApi(schema = pet(["id", "name"])) {
  const parameters = [{ name: "id", in: "path", required: true, schema: text }];
  return JSON.stringify({
    openapi: "3.1.0",
    info: { title: "Pets", version: "1" },
    paths: {
      "/health": { get: { responses: { 204: { description: "Alive" } } } },
      "/pets/{id}": {
        get: { parameters, responses: { 200: { description: "A pet", content: { "application/json": { schema } } } } },
      },
    },
  });
}

/** `petsApi()` with optional fields added. */
export const compatible = (...added) => petsApi(pet(["id", "name"], added.length > 0 ? added : ["tag"]));

/** `petsApi()` without `name`. */
export const breaking = (...added) => petsApi(pet(["id"], added));

/** `petsApi()` over three files. */
export const splitPetsApi = () => ({
  "schemas/name.json": JSON.stringify(text),
  "schemas/pet.json": JSON.stringify({ ...pet(["id", "name"]), properties: { id: text, name: { $ref: "name.json" } } }),
  "openapi.json": petsApi({ $ref: "schemas/pet.json" }),
});
