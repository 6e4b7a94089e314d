# `docker compose up` runs one node, Prometheus and Grafana. .env chooses the profiles and the addresses.
name: egocast

x-node: &node
  build: { context: ., dockerfile: docker/Dockerfile, target: cpu }
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  stop_grace_period: 20s
  depends_on:
    secrets: { condition: service_completed_successfully }
  # Every EGOCAST_ setting in .env reaches the nodes, except those below, which describe the container itself.
  env_file: [{ path: .env, required: false }]
  environment: &settings
    EGOCAST_HOST: 0.0.0.0
    EGOCAST_PORT: 8470
    EGOCAST_DATA_DIR: /var/lib/egocast
    EGOCAST_SECRET_FILE: /secrets/node/keys
    EGOCAST_TURN_URL: ${EGOCAST_TURN_URL:-}
    EGOCAST_TURN_SECRET_FILE: /secrets/node/turn_secret
  volumes: ["node-secrets:/secrets/node:ro", "data:/var/lib/egocast"]

# With a TURN relay, each node also advertises its address on the relay network.
x-single-node: &single-node
  <<: *node
  environment:
    <<: *settings
    EGOCAST_ADVERTISE: ${EGOCAST_ADVERTISE:-127.0.0.1}${EGOCAST_TURN_URL:+,${RELAY_NETWORK:-10.254.84}.2}
    EGOCAST_MEDIA_PORT: ${EGOCAST_MEDIA_PORT:-8470}
  ports:
    - ${HTTP_BIND:-127.0.0.1}:${EGOCAST_PORT:-8470}:8470
    - ${MEDIA_BIND:-127.0.0.1}:${EGOCAST_MEDIA_PORT:-8470}:${EGOCAST_MEDIA_PORT:-8470}/udp
  networks:
    default: { aliases: [entrance, nodes] }
    relay: { ipv4_address: "${RELAY_NETWORK:-10.254.84}.2" }

x-cluster-node: &cluster-node
  <<: *node
  profiles: [cluster]
  depends_on:
    nats: { condition: service_started }

x-cluster-settings: &cluster-settings
  <<: *settings
  EGOCAST_NATS_URL_FILE: /secrets/node/nats_url

x-after-secrets: &after-secrets
  restart: unless-stopped
  depends_on:
    secrets: { condition: service_completed_successfully }

services:
  secrets:
    build: { context: ., dockerfile: docker/Dockerfile, target: cpu }
    command: [make-secrets.sh, /secrets]
    network_mode: none
    healthcheck: { disable: true }
    volumes:
      - node-secrets:/secrets/node
      - nats-secrets:/secrets/nats
      - turn-secrets:/secrets/turn
      - prometheus-secrets:/secrets/prometheus
      - grafana-secrets:/secrets/grafana

  egocast:
    <<: *single-node
    profiles: [cpu]

  egocast-gpu:
    <<: *single-node
    profiles: [gpu]
    build: { context: ., dockerfile: docker/Dockerfile, target: gpu }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  node-1:
    <<: *cluster-node
    hostname: node-1
    environment:
      <<: *cluster-settings
      EGOCAST_ADVERTISE: ${EGOCAST_ADVERTISE:-127.0.0.1}${EGOCAST_TURN_URL:+,${RELAY_NETWORK:-10.254.84}.3}
      EGOCAST_MEDIA_PORT: 8471
    ports: ["${MEDIA_BIND:-127.0.0.1}:8471:8471/udp"]
    networks:
      default: { aliases: [nodes] }
      relay: { ipv4_address: "${RELAY_NETWORK:-10.254.84}.3" }

  node-2:
    <<: *cluster-node
    hostname: node-2
    environment:
      <<: *cluster-settings
      EGOCAST_ADVERTISE: ${EGOCAST_ADVERTISE:-127.0.0.1}${EGOCAST_TURN_URL:+,${RELAY_NETWORK:-10.254.84}.4}
      EGOCAST_MEDIA_PORT: 8472
    ports: ["${MEDIA_BIND:-127.0.0.1}:8472:8472/udp"]
    networks:
      default: { aliases: [nodes] }
      relay: { ipv4_address: "${RELAY_NETWORK:-10.254.84}.4" }

  nats:
    <<: *after-secrets
    profiles: [cluster]
    image: nats:2.15-alpine
    command: [--config, /secrets/nats/nats.conf, --jetstream, --store_dir, /data]
    volumes: ["nats-secrets:/secrets/nats:ro", "nats:/data"]

  balancer:
    profiles: [cluster]
    image: caddy:2.11
    restart: unless-stopped
    environment: { SITE: ":8470", UPSTREAMS: "node-1:8470 node-2:8470" }
    ports: ["${HTTP_BIND:-127.0.0.1}:${EGOCAST_PORT:-8470}:8470"]
    networks:
      default: { aliases: [entrance] }
    volumes: ["./docker/Caddyfile:/etc/caddy/Caddyfile:ro"]

  tls:
    profiles: [tls]
    image: caddy:2.11
    restart: unless-stopped
    environment: { SITE: "${DOMAIN:-localhost}", UPSTREAMS: "entrance:8470" }
    ports: ["${MEDIA_BIND:-127.0.0.1}:80:80", "${MEDIA_BIND:-127.0.0.1}:443:443"]
    volumes: ["./docker/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

  # coturn filters peers by address and not by port. It may therefore reach only the nodes' addresses on the relay
  # network, where the media port is the only open UDP port, and never an address of the host.
  turn:
    <<: *after-secrets
    profiles: [turn]
    image: coturn/coturn:4.19.2
    ports: ["${MEDIA_BIND:-127.0.0.1}:3478:3478", "${MEDIA_BIND:-127.0.0.1}:3478:3478/udp"]
    networks:
      default: {}
      relay: { ipv4_address: "${RELAY_NETWORK:-10.254.84}.100" }
    entrypoint: [turnserver]
    command:
      - -c
      - /secrets/turn/turnserver.conf
      - --use-auth-secret
      - --realm=egocast
      - --relay-ip=${RELAY_NETWORK:-10.254.84}.100
      - --denied-peer-ip=0.0.0.0-255.255.255.255
      - --denied-peer-ip=::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff
      - --allowed-peer-ip=${RELAY_NETWORK:-10.254.84}.2-${RELAY_NETWORK:-10.254.84}.99
      - --user-quota=32
      - --no-tcp-relay
      - --no-tls
      - --log-file=stdout
    volumes: ["turn-secrets:/secrets/turn:ro"]

  prometheus:
    <<: *after-secrets
    image: prom/prometheus:v3.15.1
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro
      - prometheus-secrets:/secrets/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *after-secrets
    image: grafana/grafana:13.2.3
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/egocast.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./docker/grafana:/etc/grafana/provisioning:ro
      - grafana-secrets:/secrets/grafana:ro
      - grafana:/var/lib/grafana

networks:
  relay:
    internal: true
    ipam:
      config: [{ subnet: "${RELAY_NETWORK:-10.254.84}.0/24" }]

volumes:
  data:
  nats:
  certificates:
  prometheus:
  grafana:
  node-secrets:
  nats-secrets:
  turn-secrets:
  prometheus-secrets:
  grafana-secrets:
