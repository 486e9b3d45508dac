# One image for every role and the sidecar. Build it after `npm run setup`, which fills dist/.
ARG BASE=docker.io/library/node:26-slim
FROM ${BASE}
WORKDIR /app
COPY package.json ./
COPY dist dist
USER 1000:1000
ENTRYPOINT ["node", "/app/dist/regatta.js"]
