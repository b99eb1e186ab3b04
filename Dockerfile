# Debian, not Alpine: the data folder's lock is a native addon that is built for glibc.
FROM node:24-slim AS base
WORKDIR /app
COPY package.json package-lock.json ./
# A copied file keeps its mode, and a checkout made under umask 077 is readable only by its owner.
RUN chmod a+r package.json package-lock.json

FROM base AS build
RUN npm ci --ignore-scripts
COPY tsconfig.json tsconfig.build.json ./
COPY src src
COPY migrations migrations
RUN npm run build && chmod -R a+rX dist migrations && chmod a+x dist/cli.js

FROM base
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force \
  && ln -s /app/dist/cli.js /usr/local/bin/specyard \
  && install -d -o node -g node /data
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
ENV NODE_ENV=production HOST=0.0.0.0 SPECYARD_DATA_DIR=/data
# Node 24 would otherwise keep 128 MiB for short-lived objects alone.
ENV NODE_OPTIONS=--max-semi-space-size=16
USER node
EXPOSE 4747
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + (process.env.PORT || 4747) + '/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["specyard", "serve"]
