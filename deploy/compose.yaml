x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 40s
  depends_on:
    database: {condition: service_healthy}
  environment:
    PARAGATE_DATABASE: postgresql://paragate@database/paragate
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    PARAGATE_API_KEY: ${PARAGATE_API_KEY:?}
    PARAGATE_PUBLIC_URL: ${PARAGATE_PUBLIC_URL:-http://127.0.0.1:8080}
    PARAGATE_PROLIFIC_TOKEN: ${PARAGATE_PROLIFIC_TOKEN:-}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: paragate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=paragate]
      interval: 2s
      retries: 30
  web:
    <<: *node
    command: [paragate, serve, --role, web]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/healthz')"]
      start_period: 2m
  jobs:
    <<: *node
    command: [paragate, serve, --role, jobs]

volumes:
  database:
