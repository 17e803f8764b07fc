# yaml-language-server: $schema=schemas/deviations.schema.json
#
# Where the SDKs behind the built-in clients and servers depart from the specification. An entry keeps its finding from
# failing the run, and fails the run itself once a subject no longer shows it in the place that `seenIn` names.
deviations:
  - id: auto-falls-back-on-header-mismatch
    sdk: "@modelcontextprotocol/client 2.6.0"
    subjects: [sdk2-auto]
    outcome: degraded
    seenIn: sdk2-auto/drops-{version,method}-header
    reason: >-
      In auto mode it falls back to initialize on -32020, which only a modern server sends, so a proxy that drops a
      header downgrades it silently.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#backward-compatibility
    exchange: |
      > server/discover, with MCP-Protocol-Version, Mcp-Method and _meta
      < 400 {"error":{"code":-32020,"message":"…"}}
      > initialize
