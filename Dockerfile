# One workspace: the server, and the system that its shells run in. See docs/deployment.md.

# Debian, with the user `node` and the npm that installs agents.
FROM docker.io/library/node:24-trixie-slim AS base

FROM docker.io/library/rust:1.95-trixie AS build
COPY --from=base /usr/local/bin/node /usr/local/bin/node
COPY --from=base /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
 && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY app app
COPY frontend frontend
COPY public public
COPY server server
COPY style style
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked \
 && cp target/release/neural-terminal /usr/local/bin/

FROM base AS system
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      ca-certificates curl git htop less nano openssh-client procps sudo tini tmux vim \
      zsh zsh-autosuggestions zsh-syntax-highlighting \
 && rm -rf /var/lib/apt/lists/*

# The npm package of an ACP agent for Alshival, such as opencode-ai.
ARG AGENT=""
RUN if [ -n "$AGENT" ]; then npm install --global --no-audit --no-fund "$AGENT" && npm cache clean --force; fi

COPY --from=build /usr/local/bin/neural-terminal /usr/local/bin/
COPY deploy/docker/entrypoint /usr/local/bin/

ENV LANG=C.UTF-8 \
    NEURAL_LABS_LISTEN=0.0.0.0:18790 \
    NEURAL_LABS_PUBLIC_ORIGIN=http://127.0.0.1:18790
EXPOSE 18790
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:18790/healthz"]
ENTRYPOINT ["tini", "--", "entrypoint"]

# With `--target person`: an account for each person, and sudo for nobody.
FROM system AS person
ENV NEURAL_LABS_RUN_AS=person \
    NEURAL_LABS_DATA_DIR=/home/.data \
    NEURAL_LABS_WORKSPACE_ROOT=/home/workspace
VOLUME /home

# The default: one account for everyone.
FROM system
RUN echo 'node ALL=(ALL:ALL) NOPASSWD: ALL' >/etc/sudoers.d/node \
 && chmod 0440 /etc/sudoers.d/node \
 && usermod --shell /usr/bin/zsh node \
 && install --directory --owner=node --group=node /home/node/workspace
ENV USER=node \
    NEURAL_LABS_WORKSPACE_ROOT=/home/node/workspace
USER node
# Not the workspace: on an empty volume, the runtime would create that for root.
WORKDIR /home/node
VOLUME /home/node
