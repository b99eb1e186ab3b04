documents: [openapi.yaml]
