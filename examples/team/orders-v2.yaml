openapi: 3.1.0
info: { title: Orders, version: 2.0.0 }
paths:
  /orders/{id}:
    get:
      parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
      responses:
        "200":
          description: The order
          content:
            application/json:
              schema:
                type: object
                required: [id, total, payments]
                properties:
                  id: { type: string }
                  total: { type: integer }
                  payments: { type: array, items: { type: string } }
