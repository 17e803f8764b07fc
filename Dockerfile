# One image serves the built-in servers, the lab and the report. docs/compose.md describes the services.
FROM grafana/k6:1.2.3 AS k6

FROM node:24-slim AS build
WORKDIR /app
COPY package*.json ./
# An installed copy of the package has no lock file, and comes with dist/ already built.
RUN if [ -f package-lock.json ]; then npm ci --ignore-scripts; else npm install --omit=dev --ignore-scripts; fi
COPY . .
RUN if [ ! -d dist ]; then node scripts/build.ts && npm prune --omit=dev --ignore-scripts; fi \
 && find . -path ./node_modules -prune -o ! -type l -exec chmod a+rX {} +

FROM node:24-slim
COPY --from=k6 /usr/bin/k6 /usr/local/bin/k6
COPY --from=build /app /app
RUN chmod 755 /app/dist/mcp-lab.js && ln -s /app/dist/mcp-lab.js /usr/local/bin/mcp-lab \
 && install -d -o node -g node /bus
USER node
WORKDIR /app
CMD ["mcp-lab", "--help"]
