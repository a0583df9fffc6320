# POSTGRES_PASSWORD=... SPINET_API_KEYS=name:key docker compose -f docker/compose.yaml up --build
name: spinet

x-spinet: &spinet
  build: &build
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    SPINET_DATABASE_URL: postgresql://spinet@postgres/spinet
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    SPINET_API_KEYS: ${SPINET_API_KEYS:?Set SPINET_API_KEYS to name:key}
    SPINET_DASK_SCHEDULER: ${SPINET_DASK_SCHEDULER:-}
  depends_on:
    postgres:
      condition: service_healthy

services:
  api:
    <<: *spinet
    command: [spinet, serve, --host, 0.0.0.0, --workers, "0"]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *spinet
    command: [spinet, worker]
    healthcheck:
      disable: true # it serves no HTTP
    deploy:
      replicas: 2

  # With --profile dask and SPINET_DASK_SCHEDULER=tcp://dask-scheduler:8786.
  # Dask runs any code that it is sent, so never publish its ports.
  dask-scheduler:
    <<: &dask
      build: *build
      init: true
      restart: unless-stopped
      profiles: [dask]
      healthcheck:
        disable: true
    command: [dask, scheduler, --no-dashboard]

  dask-worker:
    <<: *dask
    command: [dask, worker, "tcp://dask-scheduler:8786", --nworkers, "-1", --nthreads, "1", --no-dashboard]
    depends_on: [dask-scheduler]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: spinet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, spinet]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]

volumes:
  postgres:
