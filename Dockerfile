# Its steps are tested one by one, but the image has never been built. See docs/guides/operations.md.
FROM node:24-bookworm AS build
WORKDIR /opt/spoor
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /opt/spoor
COPY --from=build /opt/spoor/package.json ./
COPY --from=build /opt/spoor/bin bin
COPY --from=build /opt/spoor/dist dist
COPY --from=build /opt/spoor/node_modules node_modules
RUN install -d -o node -g node -m 700 /data
USER node
ENV SPOOR_DATA=/data SPOOR_HOST=0.0.0.0
VOLUME /data
EXPOSE 8420
ENTRYPOINT ["node", "bin/spoor.js"]
CMD ["serve"]
