# CATENC_API_KEY=... docker compose -f docker/compose.yaml up --build
name: catenc

x-catenc: &catenc
  image: catenc
  pull_policy: never
  environment:
    CATENC_API_KEY: ${CATENC_API_KEY:?set CATENC_API_KEY}
    CATENC_READ_KEY: ${CATENC_READ_KEY:-}
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped

x-replica: &replica
  <<: *catenc
  command: [serve, --read-only]
  volumes: [models:/data:ro, /var/tmp]
  depends_on:
    writer: {condition: service_healthy}

services:
  writer:
    <<: *catenc
    build: ..
    volumes: [models:/data, /var/tmp]

  replica-1: *replica
  replica-2: *replica

  nginx:
    image: nginx:stable
    ports: ["127.0.0.1:8080:8080"]
    volumes: [./nginx.conf:/etc/nginx/conf.d/default.conf:ro]
    restart: unless-stopped
    depends_on:
      # nginx looks its upstreams up once, so it restarts when they are recreated.
      writer: {condition: service_healthy, restart: true}
      replica-1: {condition: service_healthy, restart: true}
      replica-2: {condition: service_healthy, restart: true}

volumes:
  models:
