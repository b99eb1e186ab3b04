openapi: 3.1.0
info: { title: Shop, version: "1" }
paths:
  /order:
    get:
      responses:
        "200":
          description: The current order
          content:
            application/json:
              schema:
                type: object
                required: [id, status]
                properties:
                  id: { type: string }
                  status: { type: string }
