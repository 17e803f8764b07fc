# Built from the repository's root, whose lock file holds the SDKs.
FROM node:24-slim
WORKDIR /app
COPY package*.json ./
RUN npm ci --omit=dev --ignore-scripts
COPY examples/shop/*.js ./
ARG BUILD
RUN ln -s "$BUILD.js" main.js
ENV HOST=0.0.0.0
USER node
CMD ["node", "main.js"]
