# Redis, Postgres and workers. The lake is a bucket of your own. See docs/cluster.md.
#   docker compose --env-file HOME/.env -f deploy/compose.yaml up -d --scale worker=4
services:
  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?}"]
    ports: ["${CLUSTER_ADDRESS:-127.0.0.1}:6379:6379"]
    volumes: [redis:/data]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: placebench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports: ["${CLUSTER_ADDRESS:-127.0.0.1}:5432:5432"]
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped

  worker:
    build: {context: .., dockerfile: deploy/Dockerfile}
    env_file: ${KEYS_FILE:?the absolute path of the home's .env}
    environment:
      PLACEBENCH_REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
      PLACEBENCH_POSTGRES_URL: postgresql://placebench:${POSTGRES_PASSWORD}@postgres:5432/placebench
    depends_on: [redis, postgres]
    stop_grace_period: 10m # A worker finishes its shard before it stops.
    restart: unless-stopped

volumes:
  redis:
  postgres:
