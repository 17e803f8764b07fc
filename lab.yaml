# yaml-language-server: $schema=schemas/lab.schema.json
#
# The built-in lab, in the format of docs/lab-files.md. After a change, run `npm run generate` to bring
# docker-compose.yml and the balancer configurations in lb/ up to date.

# Every client meets each of these alone. The run fails if a server is not of the era that it is given here.
servers:
  legacy-2024-11-05: { builtin: legacy-2024-11-05, era: legacy }
  legacy-2025-03-26: { builtin: legacy-2025-03-26, era: legacy }
  legacy-2025-06-18: { builtin: legacy-2025-06-18, era: legacy }
  legacy-2025-11-25: { builtin: legacy-2025-11-25, era: legacy, replicas: 2 }
  legacy-stateless: { builtin: legacy-stateless, era: legacy }
  http-sse: { builtin: http-sse, era: legacy }
  dual: { builtin: dual, era: dual, replicas: 2 }
  dual-sessions: { builtin: dual-sessions, era: dual }
  modern: { builtin: modern, era: modern, replicas: 2 }
  half-migrated: { builtin: half-migrated, era: dual, specimen: true }

# A specimen is unsafe on purpose. It has to fail as predicted, and then it does not fail the run.
deployments:
  mixed-round-robin:
    about: Two legacy, two dual-era and one modern-only instance, taken in turn.
    servers: &mixed [legacy-2025-11-25, dual, modern-1]
    policy: round-robin
    specimen: true
  mixed-hash:
    about: The mixed fleet, by a hash of the session id, which the handshake does not have yet.
    servers: *mixed
    policy: hash
    specimen: true
  mixed-sticky:
    about: The mixed fleet, with each session kept on the instance that issued it.
    servers: *mixed
    policy: sticky
    specimen: true
  mixed-era-aware:
    about: The mixed fleet, with a pool for each era. This is the safe way to run it.
    pools:
      modern: { servers: [dual, modern-1], policy: round-robin }
      legacy: { servers: [legacy-2025-11-25], policy: sticky }
    routes:
      - { era: modern, pool: modern }
      - { pool: legacy }
  legacy-pair-round-robin:
    about: Two legacy instances with sessions in memory, and no affinity.
    servers: [legacy-2025-11-25]
    policy: round-robin
    specimen: true
  legacy-pair-sticky:
    about: Two legacy instances, with each session kept on the instance that issued it.
    servers: [legacy-2025-11-25]
    policy: sticky
  dual-pair:
    about: Two stateless dual-era instances, which need no affinity.
    servers: [dual]
    policy: round-robin
  dual-with-modern:
    about: Two dual-era instances and a modern-only one, as when the legacy lane is switched off one at a time.
    servers: [dual, modern-1]
    policy: round-robin
    specimen: true
  dual-with-stateless:
    about: One old stateless instance left among dual-era ones. It runs modern calls that the client then discards.
    servers: [dual, legacy-stateless]
    policy: round-robin
    specimen: true

  drops-version-header:
    about: A proxy that drops MCP-Protocol-Version.
    servers: [dual-sessions]
    faults: [{ fault: drop, header: MCP-Protocol-Version }]
    specimen: true
  drops-method-header:
    about: A proxy that drops Mcp-Method.
    servers: [dual-sessions]
    faults: [{ fault: drop, header: Mcp-Method }]
    specimen: true
  drops-name-header:
    about: A proxy that drops Mcp-Name.
    servers: [dual-sessions]
    faults: [{ fault: drop, header: Mcp-Name }]
    specimen: true
  drops-param-header:
    about: A proxy that drops the header in which a tool's parameter is mirrored.
    servers: [dual-sessions]
    faults: [{ fault: drop, header: Mcp-Param-Region }]
    specimen: true
  drops-session-header:
    about: A proxy that drops Mcp-Session-Id on the way back.
    servers: [dual-sessions]
    faults: [{ fault: drop, header: Mcp-Session-Id, in: reply }]
    specimen: true

rehearsals:
  - { old: legacy-2025-11-25, new: dual }
  - { old: dual, new: modern }

# An entry with `trips` is a faulty control: the run fails unless those rules do.
load:
  - { scenario: mixed, deployment: dual-sessions }
  - { scenario: mixed, deployment: mixed-era-aware }
  - { scenario: mixed, deployment: mixed-round-robin, trips: [fleet/mixed-eras] }
  - { scenario: handshake, deployment: dual-sessions }
  - { scenario: handshake, deployment: mixed-era-aware }
  - { scenario: handshake, deployment: mixed-round-robin, trips: [fleet/mixed-eras] }
  - { scenario: headers, deployment: mixed-era-aware }
  - { scenario: headers, deployment: drops-name-header, trips: [path/request-header] }
  - { scenario: affinity, deployment: legacy-pair-sticky }
  - { scenario: affinity, deployment: legacy-pair-round-robin, trips: [fleet/session-affinity] }
  - { scenario: state, deployment: dual-pair, about: Two replicas that share a key and a bus. }
  - scenario: state
    deployment: dual-pair
    about: Two replicas, each with a key and a bus of its own.
    env: { STATE_KEY: "", CHANGE_BUS: "" }
    trips: [fleet/request-state, fleet/change-notifications]
