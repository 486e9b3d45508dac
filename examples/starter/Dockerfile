# Only Kubernetes needs an image. Tag it as fleet.yaml names it.
FROM node:26-slim
WORKDIR /game
COPY game.mjs .
USER 1000
CMD ["node", "game.mjs"]
