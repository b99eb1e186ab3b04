name: specyard

services:
  specyard:
    build: .
    restart: unless-stopped
    init: true
    environment:
      DATABASE_URL: postgres://specyard:${SPECYARD_DATABASE_PASSWORD:?Set it in .env, as .env.example shows}@postgres/specyard
      SPECYARD_ADMIN_TOKEN: ${SPECYARD_ADMIN_TOKEN:?Set it in .env, as .env.example shows}
      SPECYARD_PUBLIC_URL: ${SPECYARD_PUBLIC_URL:-}
      SPECYARD_TRUST_PROXY: ${SPECYARD_TRUST_PROXY:-}
      SPECYARD_OIDC_ISSUER: ${SPECYARD_OIDC_ISSUER:-}
      SPECYARD_OIDC_CLIENT_ID: ${SPECYARD_OIDC_CLIENT_ID:-}
      SPECYARD_OIDC_CLIENT_SECRET: ${SPECYARD_OIDC_CLIENT_SECRET:-}
      SPECYARD_PROJECT_CREATORS: ${SPECYARD_PROJECT_CREATORS:-}
      SPECYARD_OUTBOUND_ALLOW: ${SPECYARD_OUTBOUND_ALLOW:-}
      SPECYARD_RATE_LIMIT: ${SPECYARD_RATE_LIMIT:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    ports:
      - ${SPECYARD_PUBLISH:-127.0.0.1:4747}:4747
    depends_on:
      postgres:
        condition: service_healthy
    # Calls in flight get 35 seconds.
    stop_grace_period: 40s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # A diff worker aborts at its memory limit, which must not leave a dump of that size.
    ulimits:
      core: 0

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, as .env.example shows}
      SPECYARD_DATABASE_PASSWORD: ${SPECYARD_DATABASE_PASSWORD:?Set it in .env, as .env.example shows}
    volumes:
      - database:/var/lib/postgresql/data
      - ./docker/create-database.sql:/create-database.sql:ro
    # Root makes a readable copy, since the user postgres cannot read a checkout that was made under umask 077.
    entrypoint:
      - sh
      - -c
      - install -m 644 /create-database.sql /docker-entrypoint-initdb.d/ && exec docker-entrypoint.sh postgres
    shm_size: 256mb
    healthcheck:
      # Over TCP, which the image opens only once the database is made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, specyard]
      interval: 5s
      start_period: 60s

volumes:
  database:
