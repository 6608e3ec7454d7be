# One workspace behind Nginx, with a voice relay. Settings come from .env; see docs/deployment.md.
name: neural-terminal

services:
  workspace:
    build:
      context: ..
      args:
        AGENT: ${AGENT:-}
    hostname: workspace
    env_file: .env
    environment:
      NEURAL_LABS_PUBLIC_ORIGIN: https://${DOMAIN:?set it in .env}
      NEURAL_LABS_TURN_URLS: turn:${DOMAIN}:3478?transport=udp,turn:${DOMAIN}:3478?transport=tcp
    ports:
      - 127.0.0.1:18790:18790
    volumes:
      - home:/home/node
    restart: unless-stopped

  # On the host's network it sees clients' own addresses, and needs no configuration of its own.
  nginx:
    image: docker.io/library/nginx:stable
    network_mode: host
    volumes:
      - ./nginx:/etc/nginx/neural-terminal:ro
      - ./nginx/auth-${NEURAL_LABS_AUTH:-accounts}.conf:/etc/nginx/conf.d/default.conf:ro
    restart: unless-stopped

  # Publishing its thousand UDP ports would start a proxy process for each.
  coturn:
    build: coturn
    network_mode: host
    environment:
      NEURAL_LABS_TURN_RELAY_IP: ${NEURAL_LABS_TURN_RELAY_IP:?set it in .env}
      NEURAL_LABS_TURN_EXTERNAL_IP: ${NEURAL_LABS_TURN_EXTERNAL_IP:-}
      NEURAL_LABS_TURN_SECRET: ${NEURAL_LABS_TURN_SECRET:?set it in .env}
    restart: unless-stopped

volumes:
  home:
