# yaml-language-server: $schema=schemas/lab.schema.json
#
# The TypeScript, Python and Go SDKs against each other: `npm run start:cross-sdk`. See docs/cross-sdk.md.

deviations: sdks/known-deviations.yaml

# True findings about this lab's own fleets, which break no rule of the specification.
accept:
  - rule: fleet/mixed-features
    where: three-languages-dual
    reason: &defaults >-
      Each SDK is left at its defaults, and those declare different capabilities: Go adds logging, and Python omits
      listChanged on the legacy lane. A real fleet that mixes languages should align them.
  - { rule: fleet/mixed-features, where: three-languages-era-aware, reason: *defaults }

# The built-in lab measures load.
load: []

servers:
  ts-2025-03-26: { builtin: legacy-2025-03-26, era: legacy }
  ts-2025-11-25: { builtin: legacy-2025-11-25, era: legacy }
  ts-http-sse: { builtin: http-sse, era: legacy }
  ts-dual: { builtin: dual, era: dual }
  ts-dual-sessions: { builtin: dual-sessions, era: dual }
  ts-modern: { builtin: modern, era: modern }

  py1:
    about: FastMCP with sessions, its default.
    sdk: mcp (Python) 1.30.0
    requires: [python3]
    setup: sh sdks/setup.sh python-1
    command: sdks/.built/python-1/bin/python sdks/python/server_1.py sessions
    era: legacy
    features: { legacy: &asking [progress, prompt, resource, elicitation] }
    env: &server { EXIT_WITH_STDIN: 1 }
    catalogue: true
    sessions: true

  py1-stateless:
    about: FastMCP without sessions.
    sdk: mcp (Python) 1.30.0
    requires: [python3]
    setup: sh sdks/setup.sh python-1
    command: sdks/.built/python-1/bin/python sdks/python/server_1.py stateless
    era: legacy
    features: { legacy: &basic [progress, prompt, resource] }
    env: *server
    catalogue: true
    sessions: false

  py1-http-sse:
    about: FastMCP on the deprecated HTTP+SSE transport.
    sdk: mcp (Python) 1.30.0
    requires: [python3]
    setup: sh sdks/setup.sh python-1
    command: sdks/.built/python-1/bin/python sdks/python/server_1.py http-sse
    era: legacy
    features: { legacy: *asking }
    env: *server
    catalogue: true
    sessions: true
    transport: http-sse

  py2:
    about: MCPServer with its defaults, which keep sessions on the legacy lane.
    sdk: mcp (Python) 2.4.1
    requires: [python3]
    setup: sh sdks/setup.sh python-2
    command: sdks/.built/python-2/bin/python sdks/python/server_2.py sessions
    era: dual
    features: { legacy: *asking, modern: &every [progress, prompt, resource, elicitation, list-changed, header-param] }
    env: *server
    catalogue: true
    sessions: true

  py2-stateless:
    about: MCPServer with a stateless legacy lane.
    sdk: mcp (Python) 2.4.1
    requires: [python3]
    setup: sh sdks/setup.sh python-2
    command: sdks/.built/python-2/bin/python sdks/python/server_2.py stateless
    era: dual
    features: { legacy: *basic, modern: *every }
    env: *server
    catalogue: true
    sessions: false

  go1.6:
    about: With sessions, its default.
    sdk: go-sdk 1.6.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.6
    command: sdks/.built/go-1.6/server sessions
    era: legacy
    features: { legacy: &every-legacy [progress, prompt, resource, elicitation, list-changed] }
    env: *server
    catalogue: true
    sessions: true

  go1.6-stateless:
    about: Without sessions.
    sdk: go-sdk 1.6.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.6
    command: sdks/.built/go-1.6/server stateless
    era: legacy
    features: { legacy: *basic }
    env: *server
    catalogue: true
    sessions: false

  go1.9:
    about: With sessions, its default, in which it serves only the legacy era.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/server sessions
    era: legacy
    features: { legacy: *every-legacy }
    env: *server
    catalogue: true
    sessions: true

  go1.9-stateless:
    about: Without sessions, in which it serves both eras.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/server stateless
    era: dual
    features: { legacy: *basic, modern: *every }
    env: *server
    catalogue: true
    sessions: false

  go1.9-modern:
    about: Without sessions, and limited to 2026-07-28.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/server modern
    era: modern
    features: { modern: *every }
    env: *server
    catalogue: true
    sessions: false

  go1.9-http-sse:
    about: On the deprecated HTTP+SSE transport.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/server http-sse
    era: legacy
    features: { legacy: *every-legacy }
    env: *server
    catalogue: true
    sessions: true
    transport: http-sse

# The built-in TypeScript clients take part too.
clients:
  py1-client:
    about: ClientSession over Streamable HTTP.
    sdk: mcp (Python) 1.30.0
    requires: [python3]
    setup: sh sdks/setup.sh python-1
    command: sdks/.built/python-1/bin/python sdks/python/client_1.py streamable-http
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines

  py1-sse-client:
    about: ClientSession over HTTP+SSE.
    sdk: mcp (Python) 1.30.0
    requires: [python3]
    setup: sh sdks/setup.sh python-1
    command: sdks/.built/python-1/bin/python sdks/python/client_1.py http-sse
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines
    transport: http-sse

  py2-legacy:
    about: Client in legacy mode.
    sdk: mcp (Python) 2.4.1
    requires: [python3]
    setup: sh sdks/setup.sh python-2
    command: sdks/.built/python-2/bin/python sdks/python/client_2.py legacy
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines

  py2-auto:
    about: Client in auto mode, its default.
    sdk: mcp (Python) 2.4.1
    requires: [python3]
    setup: sh sdks/setup.sh python-2
    command: sdks/.built/python-2/bin/python sdks/python/client_2.py auto
    era: dual
    features: { legacy: *every-legacy, modern: *every }
    protocol: lines

  py2-pinned:
    about: Client pinned to 2026-07-28, which skips discovery.
    sdk: mcp (Python) 2.4.1
    requires: [python3]
    setup: sh sdks/setup.sh python-2
    command: sdks/.built/python-2/bin/python sdks/python/client_2.py 2026-07-28
    era: modern
    features: { modern: *every }
    protocol: lines

  go1.6-client:
    about: With its defaults.
    sdk: go-sdk 1.6.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.6
    command: sdks/.built/go-1.6/client default
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines

  go1.9-legacy:
    about: Asking for 2025-11-25.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/client legacy
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines

  go1.9-auto:
    about: With its defaults, which try discovery and fall back to the handshake.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/client default
    era: dual
    features: { legacy: *every-legacy, modern: *every }
    protocol: lines

  go1.9-sse-client:
    about: Over HTTP+SSE.
    sdk: go-sdk 1.9.1
    requires: [go]
    setup: sh sdks/setup.sh go-1.9
    command: sdks/.built/go-1.9/client http-sse
    era: legacy
    features: { legacy: *every-legacy }
    protocol: lines
    transport: http-sse

deployments:
  three-languages-legacy:
    about: A legacy server in each language, with each session kept on the instance that issued it.
    servers: &legacy [ts-2025-11-25, py1, go1.6]
    policy: sticky
  three-languages-dual:
    about: A stateless dual-era server in each language, taken in turn.
    servers: &dual [ts-dual, py2-stateless, go1.9-stateless]
    policy: round-robin
  three-languages-era-aware:
    about: Both of those fleets, with a pool for each era.
    pools:
      modern: { servers: *dual, policy: round-robin }
      legacy: { servers: *legacy, policy: sticky }
    routes:
      - { era: modern, pool: modern }
      - { pool: legacy }
  three-languages-mixed:
    about: A legacy Python, a dual-era Go and a modern-only TypeScript server, taken in turn.
    servers: [py1, go1.9-stateless, ts-modern]
    policy: round-robin
    specimen: true
