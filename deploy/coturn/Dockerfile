# The relay for deploy/compose.yaml. Debian's coturn is the one that turnserver.conf is tested with.
FROM docker.io/library/debian:trixie-slim
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends coturn \
 && rm -rf /var/lib/apt/lists/*
COPY start turnserver.conf /opt/relay/
USER nobody
ENTRYPOINT ["/opt/relay/start"]
