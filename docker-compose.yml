# Written by `mcp-lab generate` from lab.yaml. Change that file and generate again.
#
#   docker compose up --exit-code-from lab

x-confined: &confined
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  stop_grace_period: 2s
  init: true

x-builtin-server: &builtin-server
  <<: *confined
  image: mcp-lab:local
  pull_policy: never
  volumes: [bus:/bus]
  healthcheck:
    test: [CMD, bash, -c, </dev/tcp/127.0.0.1/3000]
    interval: 5s
    timeout: 10s
    retries: 24

x-builtin-environment: &builtin-environment
  HOST: 0.0.0.0
  ALLOWED_HOSTS: "*"
  STATE_KEY: shared-by-all-replicas-and-not-a-secret
  CHANGE_BUS: /bus/changes

x-every-server: &every-server
  legacy-2024-11-05-1: {condition: service_healthy}
  legacy-2025-03-26-1: {condition: service_healthy}
  legacy-2025-06-18-1: {condition: service_healthy}
  legacy-2025-11-25-1: {condition: service_healthy}
  legacy-2025-11-25-2: {condition: service_healthy}
  legacy-stateless-1: {condition: service_healthy}
  http-sse-1: {condition: service_healthy}
  dual-1: {condition: service_healthy}
  dual-2: {condition: service_healthy}
  dual-sessions-1: {condition: service_healthy}
  modern-1: {condition: service_healthy}
  modern-2: {condition: service_healthy}
  half-migrated-1: {condition: service_healthy}

services:
  # Does the job and exits with its verdict. It is root only until it has become the owner of the lab file.
  lab:
    <<: *confined
    build: .
    image: mcp-lab:local
    pull_policy: build
    user: root
    cap_add: [CHOWN, DAC_OVERRIDE, SETUID, SETGID]
    entrypoint: [sh, /app/lab/compose/as-owner.sh, lab.yaml]
    command: mcp-lab run --attach --lab lab.yaml --balancer ${BALANCER:-haproxy} --out /results/latest ${LAB_OPTIONS:-}
    working_dir: /lab
    environment:
      GITHUB_SHA:
    volumes: [./lab.yaml:/lab/lab.yaml:ro, ./results:/results]
    stop_grace_period: 15s
    depends_on:
      <<: *every-server
      haproxy: {condition: service_healthy}
      nginx: {condition: service_healthy}
      report: {condition: service_healthy}

  # Serves results/latest on loopback, and prints its address.
  report:
    <<: *confined
    image: mcp-lab:local
    pull_policy: never
    command: [mcp-lab, report, /results/latest, --host, 0.0.0.0, --port, "${REPORT_PORT:-8377}"]
    volumes: [./results:/results:ro]
    ports: ["127.0.0.1:${REPORT_PORT:-8377}:${REPORT_PORT:-8377}"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/${REPORT_PORT:-8377}"]
      interval: 5s
      timeout: 10s
      retries: 24

  # Each deployment has a port of its own. To reach one from here: docker compose port haproxy 8001
  haproxy:
    <<: *confined
    image: haproxy:2.6
    user: haproxy
    volumes: [./lb/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro, ./lb/cutover.map:/usr/local/etc/haproxy/cutover.map:ro]
    healthcheck:
      test: [CMD, bash, -c, </dev/tcp/127.0.0.1/8001]
      interval: 5s
      timeout: 10s
      retries: 24
    depends_on: *every-server
    ports: [127.0.0.1::8001-8014]

  # The same deployments on the same ports. To walk these instead: BALANCER=nginx docker compose up
  nginx:
    <<: *confined
    image: nginx:1.31
    user: nginx
    volumes: [./lb/nginx.conf:/etc/nginx/nginx.conf:ro]
    healthcheck:
      test: [CMD, bash, -c, </dev/tcp/127.0.0.1/8001]
      interval: 5s
      timeout: 10s
      retries: 24
    depends_on: *every-server

  legacy-2024-11-05-1:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-2024-11-05]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-2024-11-05-1

  legacy-2025-03-26-1:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-2025-03-26]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-2025-03-26-1

  legacy-2025-06-18-1:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-2025-06-18]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-2025-06-18-1

  legacy-2025-11-25-1:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-2025-11-25]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-2025-11-25-1

  legacy-2025-11-25-2:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-2025-11-25]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-2025-11-25-2

  legacy-stateless-1:
    <<: *builtin-server
    command: [node, dist/server.js, legacy-stateless]
    environment:
      <<: *builtin-environment
      INSTANCE: legacy-stateless-1

  http-sse-1:
    <<: *builtin-server
    command: [node, dist/server.js, http-sse]
    environment:
      <<: *builtin-environment
      INSTANCE: http-sse-1

  dual-1:
    <<: *builtin-server
    command: [node, dist/server.js, dual]
    environment:
      <<: *builtin-environment
      INSTANCE: dual-1

  dual-2:
    <<: *builtin-server
    command: [node, dist/server.js, dual]
    environment:
      <<: *builtin-environment
      INSTANCE: dual-2

  dual-sessions-1:
    <<: *builtin-server
    command: [node, dist/server.js, dual-sessions]
    environment:
      <<: *builtin-environment
      INSTANCE: dual-sessions-1

  modern-1:
    <<: *builtin-server
    command: [node, dist/server.js, modern]
    environment:
      <<: *builtin-environment
      INSTANCE: modern-1

  modern-2:
    <<: *builtin-server
    command: [node, dist/server.js, modern]
    environment:
      <<: *builtin-environment
      INSTANCE: modern-2

  half-migrated-1:
    <<: *builtin-server
    command: [node, dist/server.js, half-migrated]
    environment:
      <<: *builtin-environment
      INSTANCE: half-migrated-1

volumes:
  bus: {}
