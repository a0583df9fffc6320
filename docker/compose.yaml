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
    # Each of these is passed on if the shell or a .env file sets it.
    SPINET_DATABASE_TIMEOUT_SECONDS:
    SPINET_LEASE_SECONDS:
    SPINET_MAX_ATTEMPTS:
    SPINET_CACHE_BYTES:
    SPINET_DASK_SCHEDULER:
    SPINET_ALLOW_NO_KEYS:
    SPINET_ALLOWED_HOSTS:
    SPINET_CORS_ORIGINS:
    SPINET_ROOT_PATH:
    SPINET_EMBEDDING_MODEL:
    SPINET_MAX_UPLOAD_BYTES:
    SPINET_MAX_REQUEST_BYTES:
    SPINET_MAX_JSON_DEPTH:
    SPINET_MAX_JSON_GROWTH:
    SPINET_MAX_ROWS:
    SPINET_MAX_COLUMNS:
    SPINET_MAX_CELLS:
    SPINET_MAX_PARSE_SECONDS:
    SPINET_MAX_PARSE_BYTES:
    SPINET_MAX_NODES:
    SPINET_MAX_LABELS:
    SPINET_MAX_TRAINING_ROWS:
    SPINET_MAX_LABEL_CELLS:
    SPINET_MAX_EVALUATION_FITS:
    SPINET_MAX_UNFINISHED_JOBS:
    SPINET_MAX_JOB_SECONDS:
    SPINET_MAX_JOB_BYTES:
    SPINET_MAX_DRAWS:
    SPINET_MAX_DRAW_CELLS:
    SPINET_MAX_LISTED_PAIRS:
    SPINET_MAX_FIGURE_SECONDS:
    SPINET_MAX_ANSWER_SECONDS:
    SPINET_MAX_WAITING_ANSWERS:
    SPINET_MAX_ANSWER_CELLS:
    SPINET_MAX_CALIBRATED_TERMS:
    SPINET_MAX_EVIDENCE_TERMS:
    SPINET_MAX_EXPLAINED_ROWS:
    SPINET_MAX_INFERENCE_STEPS:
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
